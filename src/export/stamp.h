/* Full dates for many events in a row. The calendar is consulted once for each second. */
#ifndef TDFT_EXPORT_STAMP_H
#define TDFT_EXPORT_STAMP_H

#include "base/calendar.h"
#include "base/digits.h"

/* A zeroed one is ready. */
struct stamp {
    bool is_filled;
    int64_t second_ns;
    char text[48];
    size_t size;
    char seconds[24]; /* since 1970 */
    size_t seconds_size;
    char first_digit; /* of the last time's nanoseconds */
    uint64_t last_digits;
};

enum {
    STAMP_FRACTION_OFFSET = sizeof "2026-01-01T00:00:00." - 1
};

void stamp_set_second(struct stamp *stamp, int64_t time_ns);

static inline char *write_fraction(char *at, const struct stamp *stamp)
{
    uint64_t last_digits = stamp->last_digits;
    *at = stamp->first_digit;
    return mempcpy(at + 1, &last_digits, sizeof last_digits);
}

static inline void put_stamp(struct sink *out, struct stamp *stamp, int64_t time_ns)
{
    time_ns = time_ns < 0 ? 0 : time_ns;
    if ((uint64_t)(time_ns - stamp->second_ns) >= NS_PER_SECOND || !stamp->is_filled)
        stamp_set_second(stamp, time_ns);
    char *at = memcpy(sink_reserve(out), stamp->text, sizeof stamp->text);
    uint32_t fraction = (uint32_t)(time_ns - stamp->second_ns);
    stamp->first_digit = (char)('0' + fraction / EIGHT_DIGIT_LIMIT);
    stamp->last_digits = split_decimal(fraction % EIGHT_DIGIT_LIMIT) + ASCII_ZEROS;
    write_fraction(at + STAMP_FRACTION_OFFSET, stamp);
    out->at += stamp->size;
}

/* As sink_signed, for the time that put_stamp was last given. */
static inline void put_stamp_as_number(struct sink *out, const struct stamp *stamp, int64_t time_ns)
{
    if (time_ns < NS_PER_SECOND) {
        sink_signed(out, time_ns);
        return;
    }
    char *at = memcpy(sink_reserve(out), stamp->seconds, sizeof stamp->seconds);
    out->at = write_fraction(at + stamp->seconds_size, stamp);
}

#endif
