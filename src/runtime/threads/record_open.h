/* The general path's way to a place for a record: it renews clocks and changes chunks. */
#ifndef TDFT_RUNTIME_THREADS_RECORD_OPEN_H
#define TDFT_RUNTIME_THREADS_RECORD_OPEN_H

#include "runtime/threads/chunks.h"

/*
 * Like tdft_record_begin, but false only if the event had to be dropped. It has been counted
 * then.
 */
bool record_open(struct tdft_record *record, uint32_t id, size_t size);

/* The same in a lane that the caller has made busy, without counting. */
enum room record_open_in(struct lane *lane, struct tdft_record *record, uint32_t id, size_t size);

#endif
