#include "reports/gc/share.h"

static bool goes_on_after_failure(const struct gc_history *history)
{
    int64_t last_ns = history->pauses.items[history->pauses.count - 1].start.steady_ns;
    for (size_t i = 0; i < history->incidentals.count; i++) {
        const struct gc_incidental *incidental = &history->incidentals.items[i];
        if (gc_is_failure(incidental) && incidental->place.line != 0 &&
            incidental->place.steady_ns < last_ns)
            return true;
    }
    return false;
}

struct gc_share gc_share_of(const struct gc_history *history)
{
    const gc_pause_list *pauses = &history->pauses;
    struct period all = {pauses->items[0].start.steady_ns, history->end_ns};
    if (history->doubts || history->whole.count == 0)
        return (struct gc_share){.period_ns = fmax(period_length_ns(all), 0), .percent = NAN};

    struct gc_share share = {.may_hold_dumps =
                                 history->dumps.count == 0 && goes_on_after_failure(history)};
    all.to_ns = history->whole.items[history->whole.count - 1].to_ns;
    double kept_ns = 0;
    for (size_t i = 0; i < history->whole.count; i++) {
        struct period period = common_period(history->whole.items[i], all);
        if (period.from_ns < period.to_ns) {
            kept_ns += period_length_ns(period);
            share.dumping_ns += periods_share_ns(&history->dumps, period);
        }
    }
    share.unkept_ns = period_length_ns(all) - kept_ns;
    share.period_ns = kept_ns - share.dumping_ns;

    /* A heap dump begins with a collection, which only the log has. */
    double paused_ns = 0;
    for (size_t i = 0; i < pauses->count; i++) {
        struct period pause = gc_pause_period(&pauses->items[i]);
        paused_ns += period_length_ns(pause) - periods_share_ns(&history->dumps, pause);
    }
    /* The time since a lone pause says nothing of how often they come. */
    bool has_rate = pauses->count > 1 && share.period_ns > 0;
    share.percent = has_rate ? fmin(100 * paused_ns / share.period_ns, 100) : NAN;
    return share;
}
