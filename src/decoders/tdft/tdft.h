/* The decoder of .tdft files. */
#ifndef TDFT_DECODERS_TDFT_TDFT_H
#define TDFT_DECODERS_TDFT_TDFT_H

#include "decoders/decoder.h"

extern const struct decoder tdft_decoder;

#endif
