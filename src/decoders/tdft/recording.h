/* The index of .tdft files: where each track's records are. */
#ifndef TDFT_DECODERS_TDFT_RECORDING_H
#define TDFT_DECODERS_TDFT_RECORDING_H

#include "decoders/decoder.h"
#include "decoders/tdft/allowance.h"
#include "decoders/tdft/block.h"
#include "layout/records.h"

/* What a run of extents have in common. */
struct origin {
    struct input *input;
    uint64_t segment_offset;
    int64_t wall_offset_ns;
    uint16_t segment_kind;
    uint16_t version;
};

/*
 * Bytes `begin` to `end` of a chunk, stored at `offset`. There is one for each block, so it is
 * small.
 */
struct extent {
    uint64_t offset;
    uint64_t sequence;
    int64_t first_ns;   /* INT64_MAX if it has no event */
    uint32_t length_us; /* UINT32_MAX if unknown */
    uint32_t origin;
    uint32_t begin;
    uint32_t end;
};

struct position {
    uint64_t sequence;
    uint32_t offset;
};

/* Its parts are its extents. The last losses belong to the last part, or are the only one. */
struct stored_track {
    struct strand strand;
    struct recording *recording;
    uint32_t number;
    bool is_resumed;
    struct position start;
    uint64_t thread;        /* of its last extent */
    uint32_t largest_block; /* once unpacked */
    VECTOR(struct extent) extents;
    VECTOR(struct loss) last_losses;
    UT_hash_handle hh;
};

struct recording {
    uint64_t key;
    struct tdft_index *index;
    struct process *process;
    struct stored_track *tracks; /* a hash table */
    module_list unshared;        /* by component, while more definitions may come; else null */
    VECTOR(uint16_t) module_of;  /* by record id: one more than the component's index, or 0 */
    VECTOR(const struct tracepoint *) tracepoints; /* by record id; null until first met */
    struct component *unknown;
    VECTOR(struct loss) losses;
    struct origin latest;   /* of its newest segment */
    bool is_reading_newest; /* so what the segment says of the state replaces what others said */
    bool took_state;        /* from the segment that is being read */
    VECTOR(const uint8_t *) offered_active; /* by that segment, by component */
    uint64_t unread_chunks;                 /* at most this many were passed over as damaged */
    bool has_end; /* its last events are here, and not only those that were streamed */
    UT_hash_handle hh;
};

struct tdft_index {
    struct model *model;
    struct recording *recordings; /* a hash table */
    VECTOR(struct origin) origins;
    module_list shared; /* one copy of each complete module, however many processes used it */
    struct allowance allowance;
    struct block_buffers buffers;
    byte_vector scratch;
};

static inline const struct origin *extent_origin(const struct stored_track *track,
                                                 const struct extent *extent)
{
    return &track->recording->index->origins.items[extent->origin];
}

#endif
