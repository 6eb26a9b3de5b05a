#include "base/sink.h"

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

static size_t decimal_digits(uint64_t value)
{
    static const uint64_t powers[] = {0,
                                      10,
                                      100,
                                      1000,
                                      10000,
                                      100000,
                                      1000000,
                                      10000000,
                                      100000000,
                                      1000000000,
                                      10000000000,
                                      100000000000,
                                      1000000000000,
                                      10000000000000,
                                      100000000000000,
                                      1000000000000000,
                                      10000000000000000,
                                      100000000000000000,
                                      1000000000000000000,
                                      10000000000000000000U};
    /* 1233 / 4096 is just under log10(2). */
    size_t estimate = (size_t)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return estimate + (value >= powers[estimate]);
}

static char *put_digits(char *at, uint64_t value, size_t count)
{
    uint64_t word = eight_digits((uint32_t)value) >> (8 * (8 - count));
    memcpy(at, &word, sizeof word);
    return at + count;
}

static void put_decimal(struct sink *sink, uint64_t value, size_t digits)
{
    const uint64_t group = 100000000;
    char *at = sink_reserve(sink);
    if (digits > 16) {
        at = put_digits(at, value / (group * group), digits - 16);
        value %= group * group;
        digits = 16;
    }
    if (digits > 8) {
        at = put_digits(at, value / group, digits - 8);
        value %= group;
        digits = 8;
    }
    sink->at = put_digits(at, value, digits);
}

void sink_unsigned(struct sink *sink, uint64_t value)
{
    put_decimal(sink, value, decimal_digits(value));
}

void sink_zero_padded(struct sink *sink, uint64_t value, size_t digits)
{
    size_t needed = decimal_digits(value);
    put_decimal(sink, value, needed > digits ? needed : digits);
}

void sink_signed(struct sink *sink, int64_t value)
{
    if (value < 0)
        sink_char(sink, '-');
    sink_unsigned(sink, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static char *put_hex_digits(char *at, uint32_t value, size_t count)
{
    uint64_t nibbles = value;
    nibbles = (nibbles | nibbles << 16) & 0x0000ffff0000ffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff00ff00ff00ff;
    nibbles = (nibbles | nibbles << 4) & 0x0f0f0f0f0f0f0f0f;
    uint64_t letters = ((nibbles + 0x0606060606060606) >> 4) & 0x0101010101010101;
    uint64_t digits = nibbles + 0x3030303030303030 + letters * ('a' - '9' - 1);
    uint64_t word = __builtin_bswap64(digits) >> (8 * (8 - count));
    memcpy(at, &word, sizeof word);
    return at + count;
}

void sink_hex(struct sink *sink, uint64_t value)
{
    size_t digits = (size_t)(67 - __builtin_clzll(value | 1)) / 4;
    char *at = sink_reserve(sink);
    if (digits > 8) {
        at = put_hex_digits(at, (uint32_t)(value >> 32), digits - 8);
        digits = 8;
    }
    sink->at = put_hex_digits(at, (uint32_t)value, digits);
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
