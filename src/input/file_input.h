/* Inputs that are files. Thousands can share a few descriptors, each opened again when needed. */
#ifndef TDFT_INPUT_FILE_INPUT_H
#define TDFT_INPUT_FILE_INPUT_H

#include "input/input.h"

enum {
    OPEN_FILE_LIMIT = 256
};

/* A zeroed one is empty. It must outlive its inputs. */
struct open_files {
    struct file_input *inputs[OPEN_FILE_LIMIT];
    size_t limit; /* a part of what the process may have open */
    size_t next;  /* the place to take next */
};

/*
 * `fd` is the regular file at `path`. Both functions make a descriptor of their own, or give null.
 */
struct input *file_input(struct open_files *files, const char *path, int fd);
/* For a regular file that no name leads to, and which therefore stays open. */
struct input *descriptor_input(const char *name, int fd);

/* The first offset from this one on that is not in a hole. Any other kind of input has no holes. */
uint64_t file_next_data(struct input *input, uint64_t offset);

#endif
