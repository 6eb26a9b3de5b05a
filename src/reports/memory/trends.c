#include "reports/memory/trends.h"

#include "base/calendar.h"

enum {
    LEAST_STEPS = 3
};

static double length_ns(int64_t from_ns, int64_t to_ns)
{
    return (double)elapsed_ns(from_ns, to_ns);
}

enum trend trend_of(const struct heap_row *row, const struct heap_life *life)
{
    double moment_ns = length_ns(life->first_allocation_ns, life->end_ns) / 10;
    double rise_ns = length_ns(row->first_step_ns, row->last_step_ns);
    bool still_holds_it = row->steps >= LEAST_STEPS && row->bytes >= row->bytes_at_step / 2;
    if (rise_ns <= moment_ns) {
        bool is_at_end = length_ns(row->last_step_ns, life->end_ns) < moment_ns;
        return still_holds_it && is_at_end ? TREND_RECENT : TREND_SET_UP;
    }
    /* A buffer that doubles is quiet for as long again. An idle program has no chance to leak. */
    double longest_pause_ns = row->blocks < row->steps / 2U ? rise_ns : rise_ns / 4;
    bool is_rising = length_ns(row->last_step_ns, life->last_allocation_ns) <= longest_pause_ns;
    return still_holds_it && is_rising ? TREND_GROWING : TREND_LEVELLED;
}

const char *trend_name(enum trend trend)
{
    static const char *const names[TREND_COUNT] = {"growing", "recent", "levelled", "set-up"};
    return names[trend];
}
