/* The general path: every event that the generated writers do not record themselves. */
#ifndef TDFT_RUNTIME_API_EMIT_H
#define TDFT_RUNTIME_API_EMIT_H

#include "runtime/destinations/hit.h"

/* Sends a hit to the destinations in its active byte, which may live outside the module. */
void emit_hit(const struct hit *hit, const unsigned char *active);

#endif
