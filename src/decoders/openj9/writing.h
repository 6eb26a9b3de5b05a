/* For those who make .trc files. */
#ifndef TDFT_DECODERS_OPENJ9_WRITING_H
#define TDFT_DECODERS_OPENJ9_WRITING_H

#include "decoders/openj9/header.h"

void trc_store_integer(char *place, uint64_t value, size_t size, bool big_endian);
void trc_put_integer(struct sink *out, uint64_t value, size_t size, bool big_endian);

/* Its size, word size and type of counter follow from the rest. The texts may be null. */
void trc_put_header(struct sink *out, const struct trc_header *header);

#endif
