#include "cli/moments.h"

#include "base/io.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool parse_offset(const char *text, long *seconds)
{
    struct tm fields = {0};
    const char *end = *text ? strptime(text, "%z", &fields) : NULL;
    *seconds = fields.tm_gmtoff;
    return end && !*end && labs(*seconds) < 24L * 3600;
}

static bool parse_distance(const char *text, int64_t *ns)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ns", 1},   {"us", 1e3},   {"ms", 1e6},  {"s", 1e9},
                 {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};
    char *unit;
    double amount = strtod(text, &unit);
    for (size_t i = 0; unit != text && i < COUNT_OF(units); i++) {
        if (strcmp(unit, units[i].name) == 0 && amount >= 0 && amount * units[i].ns < 1e18) {
            *ns = (int64_t)(amount * units[i].ns + 0.5);
            return true;
        }
    }
    return false;
}

static bool parse_fraction_and_zone(struct slice rest, struct moment *moment)
{
    if (slice_take_prefix(&rest, ".")) {
        struct slice digits = slice_take_digits(&rest);
        for (size_t i = 0; i < 9; i++)
            moment->ns = moment->ns * 10 + (i < digits.size ? digits.data[i] - '0' : 0);
    }
    long offset = 0;
    moment->has_offset = rest.size > 0;
    if (moment->has_offset && !parse_offset(rest.data, &offset))
        return false;
    moment->ns -= offset * NS_PER_SECOND;
    return true;
}

bool parse_moment(const char *text, struct moment *moment)
{
    static const char *const layouts[] = {
        "%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y-%m-%dT%R", "%Y-%m-%d %R", "%Y-%m-%d", "%T", "%R"};
    if (*text == '+' || *text == '-') {
        *moment = (struct moment){.base = *text == '+' ? MOMENT_AFTER_START : MOMENT_BEFORE_END};
        return parse_distance(text + 1, &moment->ns);
    }
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *moment = (struct moment){.base = layouts[i][1] == 'Y' ? MOMENT_DATE : MOMENT_TIME_OF_DAY,
                                  .fields.tm_year = 70};
        const char *rest = strptime(text, layouts[i], &moment->fields);
        /* Nanoseconds since 1970 fit 64 bits until 2262. */
        if (rest)
            return moment->fields.tm_year >= 0 && moment->fields.tm_year < 360 &&
                   parse_fraction_and_zone(slice_of(rest), moment);
    }
    return false;
}

static int64_t fields_time(const struct moment *moment, struct tm fields)
{
    fields.tm_isdst = -1;
    return (moment->has_offset ? timegm(&fields) : mktime(&fields)) * NS_PER_SECOND + moment->ns;
}

int64_t moment_time(const struct moment *moment, int64_t first_ns, int64_t last_ns)
{
    if (moment->base == MOMENT_AFTER_START)
        return elapsed_ns(-moment->ns, first_ns);
    if (moment->base == MOMENT_BEFORE_END)
        return elapsed_ns(moment->ns, last_ns);
    if (moment->base == MOMENT_DATE)
        return fields_time(moment, moment->fields);

    /* On the day of the last event, or the day before if only that falls within the trace. */
    struct tm fields;
    localtime_r(&(time_t){last_ns / NS_PER_SECOND}, &fields);
    fields.tm_hour = moment->fields.tm_hour;
    fields.tm_min = moment->fields.tm_min;
    fields.tm_sec = moment->fields.tm_sec;
    int64_t same_day = fields_time(moment, fields);
    fields.tm_mday--;
    int64_t day_before = fields_time(moment, fields);
    return elapsed_ns(last_ns, same_day) > elapsed_ns(day_before, first_ns) && same_day > last_ns
               ? day_before
               : same_day;
}

bool choose_zone(const char *zone)
{
    char text[256];
    long offset = 0;
    if (slice_is(slice_of(zone), "local")) {
        tzset();
        return true;
    }
    if (slice_is(slice_of(zone), "UTC") || parse_offset(zone, &offset)) {
        /* POSIX counts westwards. */
        snprintf(text, sizeof text, "UTC%c%ld:%ld", offset > 0 ? '-' : '+', labs(offset) / 3600,
                 labs(offset) / 60 % 60);
        zone = text;
    } else {
        /* tzset takes an unknown name for UTC, and says nothing. */
        const char *folder = getenv("TZDIR");
        snprintf(text, sizeof text, "%s/%s", folder ? folder : "/usr/share/zoneinfo", zone);
        char magic[4];
        if (read_small_file(text, magic, sizeof magic) != sizeof magic ||
            memcmp(magic, "TZif", sizeof magic) != 0)
            return false;
    }
    setenv("TZ", zone, 1);
    tzset();
    return true;
}
