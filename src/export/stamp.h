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
};

enum {
    STAMP_FRACTION_OFFSET = sizeof "2026-01-01T00:00:00." - 1
};

void stamp_set_second(struct stamp *stamp, int64_t time_ns);

static inline void put_stamp(struct sink *out, struct stamp *stamp, int64_t time_ns)
{
    time_ns = time_ns < 0 ? 0 : time_ns;
    if ((uint64_t)(time_ns - stamp->second_ns) >= NS_PER_SECOND || !stamp->is_filled)
        stamp_set_second(stamp, time_ns);
    char *at = memcpy(sink_reserve(out), stamp->text, sizeof stamp->text);
    uint32_t fraction = (uint32_t)(time_ns - stamp->second_ns);
    at[STAMP_FRACTION_OFFSET] = (char)('0' + fraction / EIGHT_DIGIT_LIMIT);
    write_eight_digits(at + STAMP_FRACTION_OFFSET + 1, fraction % EIGHT_DIGIT_LIMIT);
    out->at += stamp->size;
}

#endif
