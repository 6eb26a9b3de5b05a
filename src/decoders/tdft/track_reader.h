/* The events of one track. Where extents overlap, each record is delivered once. */
#ifndef TDFT_DECODERS_TDFT_TRACK_READER_H
#define TDFT_DECODERS_TDFT_TRACK_READER_H

#include "model/strand.h"

extern const struct strand_type stored_track_type;

#endif
