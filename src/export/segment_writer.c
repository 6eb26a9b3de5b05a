#include "export/segment_writer.h"

#include "base/io.h"

#include <unistd.h>
#include <zstd.h>

enum {
    ZSTD_LEVEL = 3,
    METADATA_BLOCK_SIZE = 48 * 1024
};

void segment_begin(struct segment_writer *writer, int fd, const struct segment_header *header)
{
    *writer = (struct segment_writer){output_to(fd),
                                      (uint64_t)lseek(fd, 0, SEEK_CUR),
                                      *header,
                                      sink_growing(),
                                      ZSTD_createCCtx(),
                                      allocate(BLOCK_SIZE_LIMIT, 1),
                                      allocate(BLOCK_SIZE_LIMIT, 1)};
    if (!writer->zstd)
        out_of_memory();
    memcpy(writer->header.magic, SEGMENT_MAGIC, sizeof writer->header.magic);
    writer->header.version = FORMAT_VERSION;
    writer->header.header_size = sizeof writer->header;
    writer->header.next = 0;
    /* Until the real header is in place, this is no segment. */
    sink_repeat(&writer->output.pending, '\0', sizeof writer->header);
}

void put_record(struct sink *out, const struct record_draft *draft)
{
    size_t size = draft_size(draft);
    sink_make_room(out, size);
    draft_write(draft, out->at);
    out->at += size;
}

void segment_add_block(struct segment_writer *writer, struct chunk_header chunk,
                       struct slice records)
{
    chunk.recording = (uint32_t)writer->header.recording;
    struct packing_tables tables;
    size_t size = block_pack(&tables, &chunk, &records, SIZE_MAX, writer->packed);
    size_t smaller =
        ZSTD_compressCCtx(writer->zstd, writer->compressed + sizeof chunk, size - sizeof chunk,
                          writer->packed + sizeof chunk, size - sizeof chunk, ZSTD_LEVEL);
    if (ZSTD_isError(smaller)) {
        sink_bytes(&writer->output.pending, writer->packed, size);
    } else {
        memcpy(writer->compressed, writer->packed, sizeof chunk);
        block_seal(writer->compressed, sizeof chunk + smaller, CODEC_PACKED | CODEC_ZSTD);
        sink_bytes(&writer->output.pending, writer->compressed, sizeof chunk + smaller);
    }
    output_keep_up(&writer->output);
}

void segment_flush_metadata(struct segment_writer *writer)
{
    if (sink_size(&writer->metadata) > 0)
        segment_add_block(writer, (struct chunk_header){.block.kind = BLOCK_METADATA},
                          sink_slice(&writer->metadata));
    sink_rewind(&writer->metadata, 0);
}

void segment_add_metadata(struct segment_writer *writer, const struct record_draft *draft)
{
    if (draft_size(draft) <= UINT16_MAX)
        put_record(&writer->metadata, draft);
    if (sink_size(&writer->metadata) >= METADATA_BLOCK_SIZE)
        segment_flush_metadata(writer);
}

bool segment_end(struct segment_writer *writer)
{
    segment_flush_metadata(writer);
    sink_free(&writer->metadata);
    ZSTD_freeCCtx(writer->zstd);
    free(writer->packed);
    free(writer->compressed);
    bool done = output_finish(&writer->output);
    writer->header.length = writer->output.written;
    return done &&
           write_all_at(writer->output.fd, &writer->header, sizeof writer->header, writer->offset);
}
