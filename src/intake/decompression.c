#include "intake/decompression.h"

#define ZLIB_CONST
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    MAGIC_SIZE = 6,
    WINDOW_LOG_LIMIT = 30,
};

enum outcome {
    GOES_ON,
    PART_ENDS, /* another part may follow, as after `cat a.gz b.gz` */
    GARBLED,
    WINDOW_TOO_LARGE,
};

/* Each step moves both on. */
struct buffers {
    struct slice in;
    char *out;
    size_t room;
};

union state {
    z_stream gzip;
    lzma_stream xz;
    ZSTD_DCtx *zstd;
};

struct codec {
    bool (*recognises)(struct slice start);
    bool (*begin)(union state *state);
    enum outcome (*step)(union state *state, struct buffers *buffers);
    void (*end)(union state *state);
};

struct decompression {
    const struct codec *codec;
    struct stream *packed;
    bool is_in_part;
    union state state;
};

static bool has_magic(struct slice start, const char *magic, size_t size)
{
    return start.size >= size && memcmp(start.data, magic, size) == 0;
}

static void move_on(struct buffers *buffers, size_t in_left, size_t room_left)
{
    buffers->in = slice_skip(buffers->in, buffers->in.size - in_left);
    buffers->out += buffers->room - room_left;
    buffers->room = room_left;
}

static bool is_gzip(struct slice start)
{
    return has_magic(start, "\x1f\x8b\x08", 3);
}

static bool begin_gzip(union state *state)
{
    const int with_gzip_header = 16;
    state->gzip = (z_stream){0};
    return inflateInit2(&state->gzip, MAX_WBITS + with_gzip_header) == Z_OK;
}

static enum outcome step_gzip(union state *state, struct buffers *buffers)
{
    z_stream *gzip = &state->gzip;
    gzip->next_in = (const Bytef *)buffers->in.data;
    gzip->avail_in = (uInt)buffers->in.size;
    gzip->next_out = (Bytef *)buffers->out;
    gzip->avail_out = (uInt)buffers->room;
    int result = inflate(gzip, Z_NO_FLUSH);
    move_on(buffers, gzip->avail_in, gzip->avail_out);
    if (result == Z_STREAM_END)
        return PART_ENDS;
    return result == Z_OK || result == Z_BUF_ERROR ? GOES_ON : GARBLED;
}

static void end_gzip(union state *state)
{
    inflateEnd(&state->gzip);
}

static bool is_xz(struct slice start)
{
    return has_magic(start, "\3757zXZ", 6);
}

static bool begin_xz(union state *state)
{
    state->xz = (lzma_stream)LZMA_STREAM_INIT;
    return lzma_stream_decoder(&state->xz, (uint64_t)1 << WINDOW_LOG_LIMIT, 0) == LZMA_OK;
}

static enum outcome step_xz(union state *state, struct buffers *buffers)
{
    lzma_stream *xz = &state->xz;
    xz->next_in = (const uint8_t *)buffers->in.data;
    xz->avail_in = buffers->in.size;
    xz->next_out = (uint8_t *)buffers->out;
    xz->avail_out = buffers->room;
    lzma_ret result = lzma_code(xz, LZMA_RUN);
    move_on(buffers, xz->avail_in, xz->avail_out);
    if (result == LZMA_STREAM_END)
        return PART_ENDS;
    if (result == LZMA_MEMLIMIT_ERROR)
        return WINDOW_TOO_LARGE;
    return result == LZMA_OK || result == LZMA_BUF_ERROR ? GOES_ON : GARBLED;
}

static void end_xz(union state *state)
{
    lzma_end(&state->xz);
}

/* pzstd begins with a frame that is to be skipped. */
static bool is_zstd(struct slice start)
{
    return has_magic(start, "\x28\xb5\x2f\xfd", 4) ||
           (has_magic(slice_skip(start, 1), "\x2a\x4d\x18", 3) && (start.data[0] & 0xf0) == 0x50);
}

static bool begin_zstd(union state *state)
{
    state->zstd = ZSTD_createDCtx();
    if (state->zstd)
        ZSTD_DCtx_setParameter(state->zstd, ZSTD_d_windowLogMax, WINDOW_LOG_LIMIT);
    return state->zstd != NULL;
}

static enum outcome step_zstd(union state *state, struct buffers *buffers)
{
    ZSTD_inBuffer in = {buffers->in.data, buffers->in.size, 0};
    ZSTD_outBuffer out = {buffers->out, buffers->room, 0};
    size_t result = ZSTD_decompressStream(state->zstd, &out, &in);
    move_on(buffers, in.size - in.pos, out.size - out.pos);
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        return WINDOW_TOO_LARGE;
    if (ZSTD_isError(result))
        return GARBLED;
    return result == 0 ? PART_ENDS : GOES_ON;
}

static void end_zstd(union state *state)
{
    ZSTD_freeDCtx(state->zstd);
}

static const struct codec *codec_for(struct slice start)
{
    static const struct codec codecs[] = {
        {is_gzip, begin_gzip, step_gzip, end_gzip},
        {is_xz, begin_xz, step_xz, end_xz},
        {is_zstd, begin_zstd, step_zstd, end_zstd},
    };
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i].recognises(start))
            return &codecs[i];
    }
    return NULL;
}

bool is_compressed(struct slice start)
{
    return codec_for(start) != NULL;
}

/* Zeros after a part are padding, as from a tape or from xz. */
static bool begin_part(struct stream *stream, struct decompression *decompression)
{
    struct slice next = stream_peek(decompression->packed, MAGIC_SIZE);
    for (; next.size > 0 && next.data[0] == 0;
         next = stream_peek(decompression->packed, MAGIC_SIZE))
        stream_advance(decompression->packed, 1);
    if (!decompression->codec->recognises(next)) {
        if (next.size > 0)
            stream_fail(stream, FAULT_CUT, "what follows the compressed data is not understood");
        return false;
    }
    if (!decompression->codec->begin(&decompression->state))
        out_of_memory();
    decompression->is_in_part = true;
    return true;
}

static void end_part(struct decompression *decompression)
{
    if (decompression->is_in_part)
        decompression->codec->end(&decompression->state);
    decompression->is_in_part = false;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through `buffers` */
static size_t pull(struct stream *stream, char *bytes, size_t size)
{
    struct decompression *decompression = stream->source;
    struct buffers buffers = {.out = bytes, .room = size};
    while (buffers.room == size && !stream->has_ended &&
           (decompression->is_in_part || begin_part(stream, decompression))) {
        struct slice offered = buffers.in = stream_peek(decompression->packed, 1);
        enum outcome outcome = decompression->codec->step(&decompression->state, &buffers);
        stream_advance(decompression->packed, offered.size - buffers.in.size);
        if (outcome == PART_ENDS)
            end_part(decompression);
        else if (outcome == GARBLED)
            stream_fail(stream, FAULT_GARBLED, "the compressed data is garbled");
        else if (outcome == WINDOW_TOO_LARGE)
            stream_fail(stream, FAULT_REFUSED, "it needs a window of over 1 GiB; unpack it first");
        else if (offered.size == 0 && buffers.room == size)
            stream_fail(stream, FAULT_CUT, "the file is cut short");
    }
    return size - buffers.room;
}

struct stream decompression_open(struct stream *packed)
{
    struct decompression *decompression = allocate(1, sizeof *decompression);
    decompression->codec = codec_for(stream_peek(packed, MAGIC_SIZE));
    decompression->packed = packed;
    return expanded_stream(pull, decompression, packed->allowance);
}

void decompression_close(struct stream *stream)
{
    end_part(stream->source);
    free(stream->source);
    stream_close(stream);
}
