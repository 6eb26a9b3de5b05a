/* The records that describe a process and its modules. */
#ifndef TDFT_DECODERS_TDFT_METADATA_H
#define TDFT_DECODERS_TDFT_METADATA_H

#include "decoders/tdft/recording.h"

/* False if a record is malformed. */
bool metadata_read(struct recording *recording, struct slice records);
/* False, and they are left, if another segment has told of a later state. */
bool metadata_take_options(struct recording *recording, struct slice options, struct slice history);
/* Settles what was on, and lets processes share the modules that are complete. */
void metadata_end_segment(struct recording *recording);
void metadata_finish(struct recording *recording);
const struct tracepoint *recording_tracepoint(struct recording *recording, uint16_t id);

#endif
