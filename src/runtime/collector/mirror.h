/*
 * Outputs take their metadata from this process's recorder. So a scribe makes its own recorder
 * show another process's ring, and keeps a private copy of that ring's metadata.
 */
#ifndef TDFT_RUNTIME_COLLECTOR_MIRROR_H
#define TDFT_RUNTIME_COLLECTOR_MIRROR_H

#include "layout/ring.h"

/* All return false, with errno, on failure. */
bool mirror_start(const struct ring_view *ring);

/* Takes in new records, and active bytes that have changed. */
bool mirror_update(const struct ring_view *ring);

/* Ledgers change in place, so they are taken only once, when the process has ended. */
bool mirror_take_ledgers(const struct ring_view *ring);

#endif
