#include "compat/traceformat/dialect.h"

#include "base/calendar.h"
#include "base/escape.h"
#include "base/units.h"

#include <math.h>

static void pad_to_width(struct sink *out, size_t start, const struct piece *piece, char fill)
{
    if (piece->width > 0 && (piece->flags & FLAG_LEFT))
        sink_pad_right(out, start, (size_t)piece->width);
    else if (piece->width > 0)
        sink_pad_left(out, start, (size_t)piece->width, fill);
}

/* Java has no unsigned long, so a 64-bit value with its top bit set comes out negative. */
static void spell_integer(struct sink *out, const struct piece *piece, uint64_t bits)
{
    size_t start = sink_size(out);
    if (ascii_lower(piece->letter) == 'x') {
        sink_text(out, piece->after_0x ? "" : "0x");
        sink_text(out, (int64_t)bits < 0 ? "-" : "");
        sink_hex(out, (int64_t)bits < 0 ? 0 - bits : bits);
    } else {
        sink_signed(out, (int64_t)bits);
    }
    if (piece->precision > 0)
        sink_pad_left(out, start, (size_t)piece->precision, '0');
    pad_to_width(out, start, piece, piece->flags & FLAG_ZERO ? '0' : ' ');
}

static void put_with_point(struct sink *out, struct slice digits, long before_point)
{
    size_t whole = before_point > 0 ? (size_t)before_point : 0;
    sink_put(out, slice_first(digits, whole));
    sink_repeat(out, '0', whole > digits.size ? whole - digits.size : whole == 0);
    sink_char(out, '.');
    sink_repeat(out, '0', before_point < 0 ? (size_t)-before_point : whole >= digits.size);
    sink_put(out, slice_skip(digits, whole));
}

/* As Double.toString. */
static void spell_real(struct sink *out, double real)
{
    sink_text(out, signbit(real) && !isnan(real) ? "-" : "");
    if (!isfinite(real)) {
        sink_text(out, isnan(real) ? "NaN" : "Infinity");
        return;
    }
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink scientific = sink_over(buffer, sizeof buffer);
    put_shortest_real(&scientific, 'e', fabs(real));
    const char *letter = strchr(sink_string(&scientific), 'e');
    long exponent = strtol(letter + 1, NULL, 10);
    struct slice digits = slice_between(buffer, letter);
    if (digits.size > 1) {
        buffer[1] = buffer[0];
        digits = slice_skip(digits, 1);
    }
    bool is_plain = exponent >= -3 && exponent < 7;
    put_with_point(out, digits, is_plain ? exponent + 1 : 1);
    if (!is_plain)
        sink_printf(out, "E%ld", exponent);
}

static void spell_character(struct sink *out, uint8_t byte)
{
    /* Java widens a byte with its sign, which gives U+FF80 to U+FFFF. */
    const uint8_t widened[] = {0xef, (uint8_t)(0xbc | byte >> 6), (uint8_t)(0x80 | (byte & 0x3f))};
    if (byte < 0x80)
        sink_char(out, (char)byte);
    else
        sink_bytes(out, widened, sizeof widened);
}

void spell_as_traceformat(struct sink *out, const struct piece *piece, const struct value *value)
{
    size_t start = sink_size(out);
    if (piece_is_pointer(piece) && !piece->after_0x)
        sink_text(out, "0x");
    if (value->state != VALUE_WHOLE) {
        sink_text(out, value->state == VALUE_MISSING ? "<missing in trace>" : "???");
    } else if (piece_is_pointer(piece)) {
        sink_hex(out, value->bits);
    } else if (piece->storage == STORE_TEXT) {
        repair_utf8(out, value->text);
    } else if (piece->letter == 'c') {
        spell_character(out, (uint8_t)value->bits);
    } else if (piece->letter == 'f' || piece->letter == 'g') {
        spell_real(out, value->real);
        pad_to_width(out, start, piece, ' ');
    } else if (piece->storage == STORE_DOUBLE || piece->letter == 'o' ||
               (piece->flags & (FLAG_PLUS | FLAG_SPACE))) {
        /* The reference has no spelling for these. */
        spell_as_printf(out, piece, value);
    } else {
        spell_integer(out, piece, value->bits);
    }
}

struct time_style time_style_of(const struct trc_header *header, int offset_minutes, bool is_raw)
{
    struct time_style style = {header, offset_minutes, is_raw, 1000};
    if (header->start_ticks == 0 || header->last_write_ticks <= header->start_ticks ||
        header->last_write_ms < header->start_ms)
        return style;
    uint64_t ms = header->last_write_ms - header->start_ms;
    uint64_t rate = (header->last_write_ticks - header->start_ticks) / (ms ? ms : 1);
    const uint64_t highest = INT64_MAX / NS_PER_MS;
    style.ticks_per_ms = (int64_t)(rate < highest ? rate : highest) + (rate == 0);
    return style;
}

static void put_clock(struct sink *out, const struct time_style *style, uint64_t seconds,
                      uint64_t fraction, size_t digits)
{
    const uint64_t day = 86400;
    put_time_of_day(out, (int64_t)(seconds % day) + 60L * style->offset_minutes);
    sink_char(out, '.');
    sink_zero_padded(out, fraction, digits);
}

static void put_estimated_time(struct sink *out, const struct time_style *style, uint64_t ticks)
{
    int64_t rate = style->ticks_per_ms;
    int64_t elapsed = (int64_t)(ticks - style->header->start_ticks);
    int64_t rest = elapsed % rate;
    uint64_t ms = style->header->start_ms + (uint64_t)(elapsed / rate) - (rest < 0);
    rest += rest < 0 ? rate : 0;
    put_clock(out, style, ms / 1000, ms % 1000 * NS_PER_MS + (uint64_t)(rest * NS_PER_MS / rate),
              9);
}

void put_reference_time(struct sink *out, const struct time_style *style, uint64_t ticks)
{
    uint32_t type = style->header->counter_type;
    uint64_t microseconds = ticks >> 12;
    if (style->is_raw)
        sink_unsigned(out, ticks);
    else if (type <= 1)
        sink_printf(out, "%016jx", (uintmax_t)ticks);
    else if (type == TRC_COUNTER_SECONDS)
        put_clock(out, style, ticks >> 32, (uint32_t)ticks, 9);
    else if (type == TRC_COUNTER_STCK)
        put_clock(out, style, microseconds / 1000000,
                  ((microseconds % 1000000 << 12) + (ticks & 0xfff)) * 244140625 / 1000000, 12);
    else
        put_estimated_time(out, style, ticks);
}
