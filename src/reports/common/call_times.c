#include "reports/common/call_times.h"

void call_times_add(struct call_times *times, const struct call *call, const struct event *exit)
{
    durations_add(&times->durations, call_duration_ns(call, exit));
    times->total_ns += call_added_ns(call, exit);
    times->self_ns += call_self_ns(call, exit);
}

void call_times_free(struct call_times *times)
{
    durations_free(&times->durations);
}

void fill_call_times(struct cell cells[CALL_TIME_COLUMN_COUNT], const struct call_times *times)
{
    const struct durations *durations = &times->durations;
    bool has_calls = durations->count > 0;
    cells[0] = NUMBER(durations->count);
    cells[1] = has_calls ? NUMBER(times->total_ns) : UNMEASURED;
    cells[2] = has_calls ? NUMBER(times->self_ns) : UNMEASURED;
    cells[3] = NUMBER(durations_percentile(durations, 0.5));
    cells[4] = NUMBER(durations_percentile(durations, 0.99));
    cells[5] = has_calls ? NUMBER(durations->longest) : UNMEASURED;
}
