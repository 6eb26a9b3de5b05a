#include "input/input.h"

#include <errno.h>
#include <stdlib.h>

void *input_create(const struct input_type *type, size_t size, const char *name)
{
    struct input *input = calloc(1, size + strlen(name) + 1);
    if (!input)
        return NULL;
    input->type = type;
    input->name = memcpy((char *)input + size, name, strlen(name) + 1);
    return input;
}

size_t input_read(struct input *input, uint64_t offset, void *bytes, size_t size)
{
    if (offset >= input->size)
        return 0;
    size = size < input->size - offset ? size : (size_t)(input->size - offset);
    ssize_t got = input->type->read(input, bytes, size, offset);
    if (got < 0) {
        input_damage(input, offset,
                     errno == ESTALE ? "the file was replaced while it was being read"
                                     : strerror(errno));
        return 0;
    }
    progress_add(input->log, (size_t)got);
    return (size_t)got;
}

void input_damage(struct input *input, uint64_t offset, const char *what)
{
    input->is_damaged = true;
    log_damage(input->log, input->name, offset, what);
}

void input_close(struct input *input)
{
    if (input && input->type->release)
        input->type->release(input);
    free(input);
}
