/* The decoder of OpenJ9's .trc files. */
#ifndef TDFT_DECODERS_OPENJ9_TRC_H
#define TDFT_DECODERS_OPENJ9_TRC_H

#include "decoders/decoder.h"

extern const struct decoder trc_decoder;

#endif
