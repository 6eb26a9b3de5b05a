/* Stored blocks turned back into records. */
#ifndef TDFT_DECODERS_TDFT_BLOCK_H
#define TDFT_DECODERS_TDFT_BLOCK_H

#include "input/input.h"
#include "layout/format.h"

typedef VECTOR(uint8_t) byte_vector;

/* A zeroed one is empty. */
struct block_buffers {
    byte_vector stored;
    byte_vector inflated;
    struct ZSTD_DCtx_s *zstd;
};

struct block_place {
    struct input *input;
    uint64_t offset;
    unsigned version;
};

static inline bool checksums_agree(uint32_t stored, uint32_t computed)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    /* A fuzzer cannot guess checksums, and has to get past them. */
    return stored != 0 || computed == 0;
#else
    return stored == computed;
#endif
}

/* As many of the bytes as there are. The buffer grows no larger than the input. */
struct slice read_into(byte_vector *buffer, struct input *input, uint64_t offset, size_t size);

bool chunk_header_read(struct block_place place, struct chunk_header *header);
/* Reads a block into `buffers->stored` and checks it. Returns null, or what is wrong with it. */
const char *block_check(struct block_buffers *buffers, struct block_place place,
                        struct chunk_header *header);
/* Reads, checks and unpacks a block. Returns null, or what is wrong with it. */
const char *block_load(struct block_buffers *buffers, struct block_place place,
                       struct chunk_header *header, byte_vector *records);
void block_buffers_free(struct block_buffers *buffers);

#endif
