/* Text being built. Over a caller's buffer it never allocates, so signal handlers may use it. */
#ifndef TDFT_BASE_SINK_H
#define TDFT_BASE_SINK_H

#include "base/slice.h"

enum {
    SINK_RESERVE_LIMIT = 64
};

struct sink {
    char *begin;
    char *at;
    char *end;
    void (*grow)(struct sink *sink, size_t extra); /* null: cut what does not fit */
    bool cut;
};

/* The last SINK_RESERVE_LIMIT bytes of the buffer are working room, not capacity. */
struct sink sink_over(char *buffer, size_t size);

/* Returns how many of `wanted` bytes now fit. */
size_t sink_make_room(struct sink *sink, size_t wanted);

static inline size_t sink_size(const struct sink *sink)
{
    return (size_t)(sink->at - sink->begin);
}

static inline struct slice sink_slice(const struct sink *sink)
{
    return (struct slice){sink->begin, sink_size(sink)};
}

static inline void sink_rewind(struct sink *sink, size_t size)
{
    sink->at = sink->begin + size;
}

/* Room for SINK_RESERVE_LIMIT bytes. The caller writes there and moves `at` past what it wrote. */
static inline char *sink_reserve(struct sink *sink)
{
    if (sink->at > sink->end)
        sink_make_room(sink, 1);
    return sink->at;
}

static inline void sink_bytes(struct sink *sink, const void *bytes, size_t size)
{
    if (sink->end - sink->at < (ptrdiff_t)size)
        size = sink_make_room(sink, size);
    memcpy(sink->at, bytes, size);
    sink->at += size;
}

static inline void sink_put(struct sink *sink, struct slice text)
{
    sink_bytes(sink, text.data, text.size);
}

static inline void sink_text(struct sink *sink, const char *text)
{
    sink_bytes(sink, text, strlen(text));
}

static inline void sink_char(struct sink *sink, char c)
{
    *sink_reserve(sink) = c;
    sink->at++;
}

/* The text so far, with a NUL after it. */
const char *sink_string(struct sink *sink);

void sink_repeat(struct sink *sink, char c, size_t count);
void sink_unsigned(struct sink *sink, uint64_t value);
void sink_signed(struct sink *sink, int64_t value);
void sink_hex(struct sink *sink, uint64_t value);
void sink_zero_padded(struct sink *sink, uint64_t value, size_t digits);

/* Widens the field that began at offset `start` to `width` bytes. */
void sink_pad_right(struct sink *sink, size_t start, size_t width);
void sink_pad_left(struct sink *sink, size_t start, size_t width, char fill);

/* Calls vsnprintf, so it is not for signal handlers. */
void sink_printf(struct sink *sink, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
