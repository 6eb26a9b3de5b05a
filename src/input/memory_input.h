/* Inputs whose bytes are in memory. Both functions give null, with errno, on failure. */
#ifndef TDFT_INPUT_MEMORY_INPUT_H
#define TDFT_INPUT_MEMORY_INPUT_H

#include "input/input.h"

/* Borrows the bytes. */
struct input *memory_input(const char *name, struct slice bytes);
/* Zeroed pages of its own, which cost nothing until the caller fills them through `pages`. */
struct input *blank_input(const char *name, size_t size, void **pages);

#endif
