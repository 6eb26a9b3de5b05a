#include "intake/held_input.h"

#include <errno.h>
#include <zstd.h>

enum {
    BLOCK_SIZE = STREAM_BUFFER_SIZE,
    PLAIN_LIMIT = 64 << 20,
    CACHE_SLOTS = 256,
};

static const uint64_t memory_limit = (uint64_t)4 << 30;

struct block {
    char *bytes;
    size_t size;
    uint64_t serial; /* 0 unless it is packed */
};

struct holding {
    size_t users;
    uint64_t bytes;
    uint64_t last_serial;
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
    struct block cache[CACHE_SLOTS];
};

struct held_input {
    struct input base;
    struct holding *holding;
    VECTOR(struct block) blocks;
};

struct holding *holding_create(void)
{
    struct holding *holding = allocate(1, sizeof *holding);
    holding->users = 1;
    return holding;
}

void holding_release(struct holding *holding)
{
    if (--holding->users > 0)
        return;
    ZSTD_freeCCtx(holding->packer);
    ZSTD_freeDCtx(holding->unpacker);
    for (size_t i = 0; i < CACHE_SLOTS; i++)
        free(holding->cache[i].bytes);
    free(holding);
}

static struct block pack(struct holding *holding, struct slice plain)
{
    if (!holding->packer) {
        holding->packer = ZSTD_createCCtx();
        holding->unpacker = ZSTD_createDCtx();
    }
    if (!holding->packer || !holding->unpacker)
        out_of_memory();
    char packed[ZSTD_COMPRESSBOUND(BLOCK_SIZE)];
    size_t size =
        ZSTD_compressCCtx(holding->packer, packed, sizeof packed, plain.data, plain.size, 1);
    if (ZSTD_isError(size))
        out_of_memory();
    return (struct block){duplicate((struct slice){packed, size}), size, ++holding->last_serial};
}

/* Null, with errno, on failure. */
static const char *plain_bytes(struct holding *holding, const struct block *block)
{
    if (block->serial == 0)
        return block->bytes;
    struct block *slot = &holding->cache[block->serial % CACHE_SLOTS];
    if (slot->serial == block->serial)
        return slot->bytes;
    slot->bytes = slot->bytes ? slot->bytes : reallocate(NULL, BLOCK_SIZE);
    slot->size =
        ZSTD_decompressDCtx(holding->unpacker, slot->bytes, BLOCK_SIZE, block->bytes, block->size);
    slot->serial = ZSTD_isError(slot->size) ? 0 : block->serial;
    errno = EIO;
    return slot->serial ? slot->bytes : NULL;
}

static ssize_t read_held(struct input *base, void *bytes, size_t size, uint64_t offset)
{
    struct held_input *input = (struct held_input *)base;
    for (size_t done = 0; done < size;) {
        const char *block =
            plain_bytes(input->holding, &input->blocks.items[(offset + done) / BLOCK_SIZE]);
        if (!block)
            return -1;
        size_t within = (offset + done) % BLOCK_SIZE;
        size_t part = size - done < BLOCK_SIZE - within ? size - done : BLOCK_SIZE - within;
        memcpy((char *)bytes + done, block + within, part);
        done += part;
    }
    return (ssize_t)size;
}

static void release_held(struct input *base)
{
    struct held_input *input = (struct held_input *)base;
    for (size_t i = 0; i < input->blocks.count; i++) {
        input->holding->bytes -= input->blocks.items[i].size;
        free(input->blocks.items[i].bytes);
    }
    free(input->blocks.items);
    holding_release(input->holding);
}

static void add_block(struct held_input *input, struct slice plain)
{
    struct holding *holding = input->holding;
    struct block block = holding->bytes < PLAIN_LIMIT
                             ? (struct block){duplicate(plain), plain.size, 0}
                             : pack(holding, plain);
    VECTOR_APPEND(input->blocks, block);
    holding->bytes += block.size;
    input->base.size += plain.size;
}

struct input *hold_stream(struct holding *holding, const char *name, struct stream *stream)
{
    static const struct input_type type = {read_held, release_held};
    struct held_input *input = input_create(&type, sizeof *input, name);
    if (!input)
        out_of_memory();
    input->holding = holding;
    holding->users++;
    for (struct slice next; (next = stream_peek(stream, BLOCK_SIZE)).size > 0;) {
        add_block(input, next);
        stream_advance(stream, next.size);
        stream->allowance->kept += next.size;
        if (may_keep(stream->allowance) && holding->bytes <= memory_limit)
            continue;
        stream_fail(stream, FAULT_REFUSED,
                    may_keep(stream->allowance)
                        ? "the expanded files would take over 4 GiB of memory; unpack it first"
                        : KEEPING_REFUSAL);
        /* Leaves room for the other members, and ever less for others like this one. */
        stream->allowance->kept -= input->base.size / 2;
        input_close(&input->base);
        return NULL;
    }
    return &input->base;
}
