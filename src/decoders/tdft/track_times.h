/* The period of each part of a stored track, by which a cursor seeks. */
#ifndef TDFT_DECODERS_TDFT_TRACK_TIMES_H
#define TDFT_DECODERS_TDFT_TRACK_TIMES_H

#include "decoders/tdft/recording.h"

struct part_times track_part_times(const struct strand *strand, size_t part);

#endif
