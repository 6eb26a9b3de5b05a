/* Times and time zones as users type them. */
#ifndef TDFT_CLI_MOMENTS_H
#define TDFT_CLI_MOMENTS_H

#include "base/calendar.h"

struct moment {
    enum {
        MOMENT_DATE,
        MOMENT_TIME_OF_DAY,
        MOMENT_AFTER_START,
        MOMENT_BEFORE_END
    } base;
    struct tm fields;
    bool has_offset;
    int64_t ns; /* a distance, or what to add to `fields` */
};

bool parse_moment(const char *text, struct moment *moment);

/* A time with no zone of its own is in the chosen one. */
int64_t moment_time(const struct moment *moment, int64_t first_ns, int64_t last_ns);

/* Makes it the process's local zone. */
bool choose_zone(const char *zone);

#endif
