#ifndef TDFT_BASE_RANDOM_H
#define TDFT_BASE_RANDOM_H

#include <stdbool.h>
#include <stddef.h>

/* For up to 256 bytes. It never waits, and so fails early in a boot. */
bool fill_at_random(void *bytes, size_t size);

#endif
