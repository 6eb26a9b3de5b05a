#include "base/calendar.h"

enum {
    SECONDS_PER_DAY = 86400
};

int64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static bool is_leap(unsigned year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static unsigned days_in_month(unsigned year, unsigned month)
{
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && is_leap(year) ? 1U : 0U);
}

struct date date_from_seconds(int64_t seconds)
{
    uint64_t total = seconds < 0 ? 0 : (uint64_t)seconds;
    unsigned in_day = (unsigned)(total % SECONDS_PER_DAY);
    struct date date = {1970, 1, 1, in_day / 3600, in_day / 60 % 60, in_day % 60};
    const unsigned days_in_400_years = 146097;
    date.year += (unsigned)(total / SECONDS_PER_DAY / days_in_400_years * 400);
    unsigned days = (unsigned)(total / SECONDS_PER_DAY % days_in_400_years);
    for (; days >= 365U + is_leap(date.year); date.year++)
        days -= 365U + is_leap(date.year);
    for (; days >= days_in_month(date.year, date.month); date.month++)
        days -= days_in_month(date.year, date.month);
    date.day += days;
    return date;
}

void put_compact_day(struct sink *out, int64_t time_ns)
{
    struct date date = date_from_seconds(time_ns / NS_PER_SECOND);
    sink_zero_padded(out, date.year * 10000 + date.month * 100 + date.day, 8);
}

void put_compact_time(struct sink *out, int64_t time_ns)
{
    struct date date = date_from_seconds(time_ns / NS_PER_SECOND);
    sink_zero_padded(out, date.hour * 10000 + date.minute * 100 + date.second, 6);
}

void put_time_of_day(struct sink *out, int64_t seconds)
{
    uint64_t in_day = (uint64_t)(seconds % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY;
    sink_zero_padded(out, in_day / 3600, 2);
    sink_char(out, ':');
    sink_zero_padded(out, in_day / 60 % 60, 2);
    sink_char(out, ':');
    sink_zero_padded(out, in_day % 60, 2);
}

void put_date_and_time(struct sink *out, int64_t seconds)
{
    struct date date = date_from_seconds(seconds);
    sink_zero_padded(out, date.year, 4);
    sink_char(out, '-');
    sink_zero_padded(out, date.month, 2);
    sink_char(out, '-');
    sink_zero_padded(out, date.day, 2);
    sink_char(out, 'T');
    put_time_of_day(out, seconds);
}

void put_utc(struct sink *out, int64_t time_ns)
{
    time_ns = time_ns < 0 ? 0 : time_ns;
    put_date_and_time(out, time_ns / NS_PER_SECOND);
    sink_char(out, '.');
    sink_zero_padded(out, (uint64_t)(time_ns % NS_PER_SECOND), 9);
    sink_char(out, 'Z');
}
