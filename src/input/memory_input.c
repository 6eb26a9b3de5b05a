#include "input/memory_input.h"

#include "base/pages.h"

struct memory_input {
    struct input base;
    const char *bytes;
    void *own_pages;
};

static ssize_t read_memory(struct input *input, void *bytes, size_t size, uint64_t offset)
{
    memcpy(bytes, ((struct memory_input *)input)->bytes + offset, size);
    return (ssize_t)size;
}

static void release_memory(struct input *input)
{
    void *pages = ((struct memory_input *)input)->own_pages;
    if (pages)
        munmap(pages, input->size);
}

struct input *memory_input(const char *name, struct slice bytes)
{
    static const struct input_type type = {read_memory, release_memory};
    struct memory_input *input = input_create(&type, sizeof *input, name);
    if (!input)
        return NULL;
    input->base.size = bytes.size;
    input->bytes = bytes.data;
    return &input->base;
}

struct input *blank_input(const char *name, size_t size, void **pages)
{
    struct memory_input *input = (struct memory_input *)memory_input(name, (struct slice){0, size});
    if (!input)
        return NULL;
    input->bytes = input->own_pages = *pages = pages_allocate(size);
    if (!input->bytes) {
        input_close(&input->base);
        return NULL;
    }
    return &input->base;
}
