/* The index of .tdft files: where each track's records are. */
#ifndef TDFT_READER_NATIVE_RECORDING_H
#define TDFT_READER_NATIVE_RECORDING_H

#include "layout/records.h"
#include "reader/native/native.h"

/* Bytes `begin` to `end` of a chunk, stored at `offset`. */
struct extent {
    uint64_t offset;
    uint64_t sequence;
    uint32_t begin;
    uint32_t end;
    uint16_t input;
    uint8_t segment_kind;
};

struct position {
    uint64_t sequence;
    uint32_t offset;
};

struct native_track {
    struct track base;
    struct recording *recording;
    uint32_t number;
    bool is_resumed;
    struct position start;
    uint64_t thread; /* of its last extent */
    VECTOR(struct extent) extents;
    VECTOR(struct loss) last_losses;
    UT_hash_handle hh;
};

struct recording {
    uint64_t key;
    struct process *process;
    struct native_track *tracks; /* a hash table */
    module_list modules;         /* one for each of the process's first components */
    VECTOR(uint16_t) module_of;  /* by record id: one more than the index, or 0 */
    VECTOR(const struct tracepoint *) tracepoints; /* by record id; null until first met */
    struct component *unknown;
    VECTOR(struct loss) losses;
    bool is_reading_newest; /* so what the segment says of the state replaces what others said */
    bool is_damaged;
    UT_hash_handle hh;
};

struct block_buffers {
    VECTOR(uint8_t) stored;
    VECTOR(uint8_t) inflated;
    struct ZSTD_DCtx_s *zstd;
};

struct native_index {
    struct recording *recordings; /* a hash table */
    struct block_buffers buffers;
};

typedef VECTOR(uint8_t) byte_vector;

extern const struct track_type native_track_type;

struct native_track *recording_track(struct trace *trace, struct recording *recording,
                                     uint32_t number);

/* Reads, checks and unpacks the block at `offset`. Damage is reported, and gives false. */
bool block_load(struct trace *trace, const struct input *input, uint64_t offset,
                struct chunk_header *header, byte_vector *records);
void block_buffers_free(struct block_buffers *buffers);

/* False if a record is malformed. */
bool metadata_read(struct trace *trace, struct recording *recording, struct slice records);
void metadata_finish(struct trace *trace, struct recording *recording);
const struct tracepoint *recording_tracepoint(struct trace *trace, struct recording *recording,
                                              uint16_t id);

/* Replaces a ring that is being written with a still copy of it. */
void freeze_if_live(struct input *input);

#endif
