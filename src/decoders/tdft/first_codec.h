/* The codec of version 1's blocks, which is read and no longer written. */
#ifndef TDFT_DECODERS_TDFT_FIRST_CODEC_H
#define TDFT_DECODERS_TDFT_FIRST_CODEC_H

#include "layout/packing.h"

/* As unpack_records. */
bool unpack_first_codec(struct slice packed, uint8_t *records, size_t size);

#endif
