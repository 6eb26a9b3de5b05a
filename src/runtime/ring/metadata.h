/*
 * Records that describe the process. They live in chunks that stay pinned. Under the
 * recorder's lock.
 */
#ifndef TDFT_RUNTIME_RING_METADATA_H
#define TDFT_RUNTIME_RING_METADATA_H

#include "layout/records.h"
#include "runtime/ring/pool.h"

void metadata_reset(void);

/* Returns the stored record's payload, or null if the ring has no room to spare. */
void *metadata_append(const struct record_draft *draft);

/* These three need no lock. */

/* The records in the chunk with this index. Past the last chunk, `data` is null. */
struct slice metadata_records(size_t index);

/* The definition of a record id, as a record; empty if there is none. */
struct slice metadata_definition(uint16_t record_id);

size_t metadata_size(void);

#endif
