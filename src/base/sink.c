#include "base/sink.h"

#include "base/digits.h"

#include <stdarg.h>
#include <stdio.h>

struct sink sink_over(char *buffer, size_t size)
{
    return (struct sink){.begin = buffer, .at = buffer, .end = buffer + size - SINK_RESERVE_LIMIT};
}

size_t sink_make_room(struct sink *sink, size_t wanted)
{
    if (sink->end - sink->at >= (ptrdiff_t)wanted)
        return wanted;
    if (sink->grow)
        sink->grow(sink, wanted);
    if (sink->end - sink->at >= (ptrdiff_t)wanted)
        return wanted;
    sink->cut = true;
    if (sink->at > sink->end)
        sink->at = sink->end;
    return (size_t)(sink->end - sink->at);
}

const char *sink_string(struct sink *sink)
{
    *sink_reserve(sink) = '\0';
    return sink->begin;
}

void sink_repeat(struct sink *sink, char c, size_t count)
{
    count = sink_make_room(sink, count);
    memset(sink->at, c, count);
    sink->at += count;
}

void sink_unsigned(struct sink *sink, uint64_t value)
{
    sink->at = write_decimal(sink_reserve(sink), value);
}

void sink_signed(struct sink *sink, int64_t value)
{
    sink->at = write_signed(sink_reserve(sink), value);
}

void sink_hex(struct sink *sink, uint64_t value)
{
    sink->at = write_hex(sink_reserve(sink), value);
}

void sink_zero_padded(struct sink *sink, uint64_t value, size_t digits)
{
    size_t start = sink_size(sink);
    sink_unsigned(sink, value);
    sink_pad_left(sink, start, digits, '0');
}

void sink_pad_right(struct sink *sink, size_t start, size_t width)
{
    if (sink_size(sink) < start + width)
        sink_repeat(sink, ' ', start + width - sink_size(sink));
}

void sink_pad_left(struct sink *sink, size_t start, size_t width, char fill)
{
    if (sink_size(sink) < start || sink_size(sink) >= start + width)
        return;
    size_t size = sink_size(sink) - start;
    size_t padding = width - size;
    if (sink_make_room(sink, padding) < padding)
        return;
    memmove(sink->begin + start + padding, sink->begin + start, size);
    memset(sink->begin + start, fill, padding);
    sink->at += padding;
}

static size_t try_format(struct sink *sink, const char *format, va_list arguments)
{
    char *at = sink_reserve(sink);
    int size = vsnprintf(at, (size_t)(sink->end - at) + 1, format, arguments);
    return size < 0 ? 0 : (size_t)size;
}

void sink_printf(struct sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = try_format(sink, format, arguments);
    va_end(arguments);
    if (sink->end - sink->at < (ptrdiff_t)size) {
        size = sink_make_room(sink, size);
        va_start(arguments, format);
        try_format(sink, format, arguments);
        va_end(arguments);
    }
    sink->at += size;
}
