/* A file that is only the start of another, as a broken upload leaves it. */
#ifndef TDFT_DECODERS_OPENJ9_EARLY_COPIES_H
#define TDFT_DECODERS_OPENJ9_EARLY_COPIES_H

#include "decoders/openj9/records.h"

/* Marks such files of the process, and takes their records out of its strands. */
void trc_drop_early_copies(struct trc_process *owner);

#endif
