/* One segment of an input, while it is being indexed. */
#ifndef TDFT_DECODERS_TDFT_SEGMENT_H
#define TDFT_DECODERS_TDFT_SEGMENT_H

#include "decoders/tdft/recording.h"

struct segment {
    struct input *input;
    struct recording *recording;
    uint64_t offset;
    struct segment_header header;
    byte_vector *scratch;
};

static inline struct origin segment_origin(const struct segment *segment)
{
    const struct segment_header *header = &segment->header;
    /* Such a stream holds what its ring did at one moment. */
    bool is_like_snap = header->kind == SEGMENT_STREAM && (header->flags & SEGMENT_IS_DEFERRED);
    return (struct origin){segment->input, segment->offset, 0,
                           is_like_snap ? SEGMENT_SNAP : header->kind, header->version};
}

static inline struct block_place segment_place(const struct segment *segment, uint64_t offset)
{
    return (struct block_place){segment->input, offset, segment->header.version};
}

static inline void segment_damage(struct segment *segment, uint64_t offset, const char *what)
{
    note_damage(segment->recording ? segment->recording->process : NULL, segment->input, offset,
                what);
}

/* Whether no more may be read, which is then reported. */
static inline bool segment_exceeds_allowance(struct segment *segment, uint64_t offset)
{
    bool is_spent = allowance_is_spent(&segment->recording->index->allowance);
    if (is_spent)
        segment_damage(segment, offset, ALLOWANCE_IS_SPENT);
    return is_spent;
}

/* As many of the bytes as there are. They are valid until the scratch space is used again. */
static inline struct slice segment_read(struct segment *segment, uint64_t offset, size_t size)
{
    return read_into(segment->scratch, segment->input, offset, size);
}

#endif
