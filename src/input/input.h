/*
 * An input is named bytes that can be read at an offset. It is all that a decoder sees of a file.
 */
#ifndef TDFT_INPUT_INPUT_H
#define TDFT_INPUT_INPUT_H

#include "base/memory.h"
#include "input/log.h"

#include <sys/types.h>

struct input;

struct input_type {
    /* Fewer than `size` bytes only at the end; -1, with errno, on an error. */
    ssize_t (*read)(struct input *input, void *bytes, size_t size, uint64_t offset);
    void (*release)(struct input *input); /* may be null */
};

/* Each type puts this first in a structure of its own. */
struct input {
    const struct input_type *type;
    const char *name;
    uint64_t size;
    bool is_live; /* a running process is writing the file behind it */
    bool is_damaged;
    bool is_ring_in_core;
    /* Set by whoever hands it to a decoder. */
    struct log *log;
    uint32_t index;
};

/* Returns how many bytes there were. An error counts as damage. */
size_t input_read(struct input *input, uint64_t offset, void *bytes, size_t size);

static inline bool input_read_all(struct input *input, uint64_t offset, void *bytes, size_t size)
{
    return input_read(input, offset, bytes, size) == size;
}

void input_damage(struct input *input, uint64_t offset, const char *what);
void input_close(struct input *input);

/*
 * For the types: `size` zeroed bytes that start with an input, and a copy of the name. Null, with
 * errno, without memory, since callers have descriptors to close.
 */
void *input_create(const struct input_type *type, size_t size, const char *name);

#endif
