/* The general path: every event that the generated writers do not record themselves. */
#ifndef TDFT_RUNTIME_API_EMIT_H
#define TDFT_RUNTIME_API_EMIT_H

#include "runtime/basics/this_thread.h"
#include "runtime/destinations/hit.h"
#include "runtime/threads/lanes.h"

/* Sends a hit to the destinations in its active byte, which may live outside the module. */
void emit_hit(const struct hit *hit, const unsigned char *active);

static inline uint32_t lane_position(void)
{
    const struct lane *lane = own_lane();
    return lane ? lane->fast.used : 0;
}

/* An auxiliary module's events go where the thread's last event went. */
static inline void note_last_destinations(unsigned destinations)
{
    this_thread.last_destinations = (uint8_t)destinations;
    this_thread.last_position = lane_position();
}

#endif
