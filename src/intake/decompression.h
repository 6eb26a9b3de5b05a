/*
 * gzip, xz and zstd. libarchive's filters are not used, since they do not check gzip's checksum,
 * and drop the last bytes of a file that is cut short.
 */
#ifndef TDFT_INTAKE_DECOMPRESSION_H
#define TDFT_INTAKE_DECOMPRESSION_H

#include "intake/stream.h"

bool is_compressed(struct slice start);

/* For a stream that is_compressed has recognised, and which must outlive the result. */
struct stream decompression_open(struct stream *packed);
void decompression_close(struct stream *stream);

#endif
