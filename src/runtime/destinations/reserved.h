/*
 * The exception buffer: a few tracks in a pool of their own, which all threads share. There are
 * several, so that a writer that is preempted or interrupted holds nobody up.
 */
#ifndef TDFT_RUNTIME_DESTINATIONS_RESERVED_H
#define TDFT_RUNTIME_DESTINATIONS_RESERVED_H

#include "runtime/destinations/encode.h"

/* Under the recorder's lock, also in a forked child. */
void reserved_init(void);

void reserved_record(uint32_t id, const struct encoded_arguments *encoded);

/*
 * The same with no guard and no waiting, for an event at `now` on the clock. It declines if that
 * would take a system call.
 */
bool reserved_record_quickly(uint32_t id, uint64_t now, struct slice staged);

#endif
