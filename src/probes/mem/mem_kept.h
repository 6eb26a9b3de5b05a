/*
 * Tells the blocks that the C and C++ libraries keep for themselves, such as locale data, from
 * those that they made for the program, such as asprintf's: their own variables still lead to the
 * former.
 */
#ifndef TDFT_PROBES_MEM_MEM_KEPT_H
#define TDFT_PROBES_MEM_MEM_KEPT_H

#include <stddef.h>

/* For a block that one of those libraries asked for. */
void remember_library_block(const void *block, size_t size, const void *caller);

#endif
