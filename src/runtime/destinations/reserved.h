/* The exception buffer: a few tracks in a pool of their own, which all threads share. */
#ifndef TDFT_RUNTIME_DESTINATIONS_RESERVED_H
#define TDFT_RUNTIME_DESTINATIONS_RESERVED_H

#include "runtime/destinations/encode.h"

/* Under the recorder's lock, also in a forked child. */
void reserved_init(void);

void reserved_record(uint32_t id, const struct encoded_arguments *encoded);

#endif
