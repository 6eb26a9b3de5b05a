#include "reports/memory/trends.h"

#include "base/calendar.h"
#include "reports/memory/climbs.h"

enum {
    LEAST_STEPS = 3,
    LEAST_FAMILY = 16
};

static double length_ns(int64_t from_ns, int64_t to_ns)
{
    return (double)elapsed_ns(from_ns, to_ns);
}

static double moment_of(const struct heap_times *times)
{
    return length_ns(times->first_allocation_ns, times->end_ns) / 10;
}

static enum trend trend_of(const struct heap_row *row, const struct heap_times *times)
{
    double moment_ns = moment_of(times);
    double rise_ns = length_ns(row->first_step_ns, row->last_step_ns);
    bool still_holds_it = row->steps >= LEAST_STEPS && row->bytes >= row->bytes_at_step / 2;
    if (rise_ns <= moment_ns) {
        bool is_at_end = length_ns(row->last_step_ns, times->end_ns) < moment_ns;
        return still_holds_it && is_at_end ? TREND_RECENT : TREND_SET_UP;
    }
    /* A buffer that doubles is quiet for as long again. An idle program has no chance to leak. */
    double longest_pause_ns = row->blocks < row->steps / 2U ? rise_ns : rise_ns / 4;
    bool is_rising = length_ns(row->last_step_ns, times->last_allocation_ns) <= longest_pause_ns;
    return still_holds_it && is_rising ? TREND_GROWING : TREND_LEVELLED;
}

static struct judged_trend judge_steps(const struct heap_row *row, const struct heap_times *times)
{
    return (struct judged_trend){trend_of(row, times), row->first_step_ns, row->last_step_ns};
}

/* Steps are too coarse to show that a stack has stopped, so its climb has the last word on that. */
struct judged_trend judge_trend(const struct heap_row *row, const struct heap_climb *climb,
                                const struct heap_times *times)
{
    struct judged_trend judged = judge_steps(row, times);
    bool seems_stopped = judged.trend >= TREND_LEVELLED;
    if (climb->highest == 0) {
        /* A ledger without climbs does not say when the bytes above the last step came. */
        if (seems_stopped && row->bytes > row->bytes_at_step)
            judged.trend = TREND_UNCLEAR;
        return judged;
    }
    double climb_ns = (double)climb_length_ns(climb);
    if (climb_ns <= moment_of(times) || row->bytes < climb->highest / 2 || late_highs(climb) < 2)
        return judged;
    double pause_ns = length_ns(climb->until_ns, times->last_allocation_ns);
    /* A short climb after a fall may be one more batch, which will be freed in its turn. */
    bool is_most_of_life = climb_ns > length_ns(row->first_step_ns, climb->from_ns);
    if (is_steady(climb) && is_most_of_life && pause_ns <= climb_ns / 8)
        judged.trend = TREND_GROWING;
    else if (seems_stopped && pause_ns <= climb_ns / 4)
        judged.trend = TREND_UNCLEAR;
    else if (seems_stopped && is_steady(climb))
        judged.trend = TREND_LEVELLED;
    else if (seems_stopped)
        return judged;
    if (climb->until_ns > judged.until_ns)
        judged.until_ns = climb->until_ns;
    return judged;
}

int64_t covered_until_ns(const struct scene *scene, const struct process *process)
{
    const struct filter *filter = scene->coverage.filter;
    int64_t last_ns = census_process(&scene->census, process)->last_ns;
    int64_t end_ns = elapsed_ns(process->start_offset_ns, process->summary.end_ns);
    return (filter && filter_omits_events(filter)) || last_ns > end_ns ? last_ns : end_ns;
}

static bool rose_once_after_start(const struct stack_group *group, enum trend own,
                                  const struct heap_times *times)
{
    return (own == TREND_SET_UP || own == TREND_RECENT) && group->sum.blocks > 0 &&
           length_ns(times->first_allocation_ns, group->sum.first_step_ns) > moment_of(times);
}

/*
 * In an interpreter or a recursive parser, one leak is reached by ever new stacks, each of which
 * looks like set-up. So those that end alike are also judged together, with a step for each.
 */
struct judged_trend *find_trends(const stack_groups *groups, const struct heap_times *all_times)
{
    struct judged_trend *trends = allocate(groups->count + 1, sizeof *trends);
    struct heap_row *families = allocate(groups->count + 1, sizeof *families);
    for (size_t i = 0; i < groups->count; i++) {
        const struct stack_group *group = &groups->items[i];
        const struct heap_times *times = &all_times[group->process->index];
        trends[i] = judge_trend(&group->sum, &group->climb, times);
        if (!rose_once_after_start(group, trends[i].trend, times))
            continue;
        struct heap_row *family = &families[group->family];
        uint16_t members = family->steps;
        add_up_rows(family, &group->sum);
        family->steps = members < LEAST_FAMILY ? (uint16_t)(members + 1) : members;
    }
    for (size_t i = 0; i < groups->count; i++) {
        const struct stack_group *group = &groups->items[i];
        const struct heap_times *times = &all_times[group->process->index];
        const struct heap_row *family = &families[group->family];
        if (family->steps == LEAST_FAMILY && rose_once_after_start(group, trends[i].trend, times))
            trends[i] = judge_steps(family, times);
    }
    free(families);
    return trends;
}

const char *trend_name(enum trend trend)
{
    static const char *const names[TREND_COUNT] = {"growing", "recent", "unclear", "levelled",
                                                   "set-up"};
    return names[trend];
}
