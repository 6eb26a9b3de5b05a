#include "base/zone.h"

#include "base/calendar.h"

#include <stdlib.h>

static bool shows_local_times;

void show_local_times(bool is_local)
{
    shows_local_times = is_local;
}

void put_zoned_time(struct sink *out, int64_t time_ns)
{
    if (!shows_local_times) {
        put_utc(out, time_ns);
        return;
    }
    time_ns = time_ns < 0 ? 0 : time_ns;
    time_t seconds = time_ns / NS_PER_SECOND;
    struct tm local = {0};
    localtime_r(&seconds, &local);
    long minutes = labs(local.tm_gmtoff) / 60;
    put_date_and_time(out, seconds + local.tm_gmtoff);
    sink_char(out, '.');
    sink_zero_padded(out, (uint64_t)(time_ns % NS_PER_SECOND), 9);
    sink_printf(out, "%c%02ld:%02ld", local.tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
}
