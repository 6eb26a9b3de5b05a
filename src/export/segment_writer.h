/* One segment of compressed blocks, written at a file's current position. */
#ifndef TDFT_EXPORT_SEGMENT_WRITER_H
#define TDFT_EXPORT_SEGMENT_WRITER_H

#include "export/output.h"
#include "layout/blocks.h"

struct segment_writer {
    struct output output;
    uint64_t offset;
    struct segment_header header;
    struct sink metadata;
    struct ZSTD_CCtx_s *zstd;
    uint8_t *packed;
    uint8_t *compressed;
};

void segment_begin(struct segment_writer *writer, int fd, const struct segment_header *header);
void segment_add_metadata(struct segment_writer *writer, const struct record_draft *draft);
void segment_flush_metadata(struct segment_writer *writer);
void segment_add_block(struct segment_writer *writer, struct chunk_header chunk,
                       struct slice records);

/* False, with errno, if anything failed. */
bool segment_end(struct segment_writer *writer);

void put_record(struct sink *out, const struct record_draft *draft);

#endif
