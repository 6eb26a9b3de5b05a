#ifndef TDFT_RUNTIME_RING_POPULATE_H
#define TDFT_RUNTIME_RING_POPULATE_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Gives a file's pages their space and leaves their bytes alone. False where a store would fault.
 */
bool populate(void *address, size_t size);

#endif
