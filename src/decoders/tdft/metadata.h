/* The records that describe a process and its modules. */
#ifndef TDFT_DECODERS_TDFT_METADATA_H
#define TDFT_DECODERS_TDFT_METADATA_H

#include "decoders/tdft/recording.h"

/* False if a record is malformed. */
bool metadata_read(struct recording *recording, struct slice records);
/* After each segment: lets go of the modules that another process has too. */
void metadata_share_modules(struct recording *recording);
void metadata_finish(struct recording *recording);
const struct tracepoint *recording_tracepoint(struct recording *recording, uint16_t id);

#endif
