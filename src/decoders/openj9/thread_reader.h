/* The events of one thread, from records that are rings or that go on from one another. */
#ifndef TDFT_DECODERS_OPENJ9_THREAD_READER_H
#define TDFT_DECODERS_OPENJ9_THREAD_READER_H

#include "decoders/openj9/records.h"

extern const struct strand_type trc_thread_type;

/*
 * For the records of one file, counts those that go on from the one before and those that do not.
 */
void trc_count_joins(struct trc_thread *thread, size_t *joins, size_t *breaks);
/* Whether a ring has wrapped, or a stream begins in the middle. Its records must be in order. */
bool trc_lacks_old_events(struct trc_thread *thread);

#endif
