#include "reports/gc/periods.h"

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct period *)left)->from_ns, ((const struct period *)right)->from_ns);
}

void join_periods(period_list *periods, int64_t gap_ns)
{
    VECTOR_SORT(*periods, by_start);
    size_t count = 0;
    for (size_t i = 0; i < periods->count; i++) {
        struct period next = periods->items[i];
        struct period *last = count > 0 ? &periods->items[count - 1] : NULL;
        if (next.to_ns < next.from_ns)
            continue;
        if (!last || elapsed_ns(last->to_ns, next.from_ns) > gap_ns)
            periods->items[count++] = next;
        else if (next.to_ns > last->to_ns)
            last->to_ns = next.to_ns;
    }
    periods->count = count;
}

/* The first that does not end before the time. */
static size_t first_reaching(const period_list *periods, int64_t time_ns)
{
    size_t low = 0;
    for (size_t high = periods->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (periods->items[middle].to_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool periods_hold(const period_list *periods, int64_t time_ns)
{
    size_t i = first_reaching(periods, time_ns);
    return i < periods->count && periods->items[i].from_ns <= time_ns;
}

double periods_share_ns(const period_list *periods, struct period period)
{
    double shared_ns = 0;
    for (size_t i = first_reaching(periods, period.from_ns);
         i < periods->count && periods->items[i].from_ns <= period.to_ns; i++)
        shared_ns += period_length_ns(common_period(periods->items[i], period));
    return shared_ns;
}
