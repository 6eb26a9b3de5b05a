#include "export/stamp.h"

void stamp_set_second(struct stamp *stamp, int64_t time_ns)
{
    time_t seconds = time_ns / NS_PER_SECOND;
    struct tm local = {0};
    if (stamp->is_local)
        localtime_r(&seconds, &local);
    long minutes = (local.tm_gmtoff < 0 ? -local.tm_gmtoff : local.tm_gmtoff) / 60;

    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    put_date_and_time(&text, seconds + local.tm_gmtoff);
    sink_text(&text, ".000000000");
    if (stamp->is_local)
        sink_printf(&text, "%c%02ld:%02ld", local.tm_gmtoff < 0 ? '-' : '+', minutes / 60,
                    minutes % 60);
    else
        sink_char(&text, 'Z');
    slice_copy(stamp->text, sizeof stamp->text, sink_slice(&text));
    stamp->size = strlen(stamp->text);
    stamp->second_ns = seconds * NS_PER_SECOND;
    stamp->is_filled = true;
}
