#include "reports/verdict/timing.h"

enum {
    ZONE_STEP_SECONDS = ZONE_STEP_NS / NS_PER_SECOND,
    SHORTEST_DELAY_SECONDS = 2,
    LONGEST_DELAY_SECONDS = 10 * 60
};

static void set_time(struct verdict *verdict, enum moment moment, int64_t time_ns)
{
    verdict->moment = moment;
    verdict->time_ns = time_ns;
}

/*
 * Dumps are named for the local time of their event, however long each waits for its turn. Zones
 * differ by whole quarters of an hour, so the delay can be had without knowing the zone.
 */
static void go_back_to_stamp(struct verdict *verdict, struct dump_stamp stamp)
{
    if (stamp.date == 0 || verdict->time_ns <= 0)
        return;
    int64_t seconds = verdict->time_ns / NS_PER_SECOND;
    int64_t stamped = (int64_t)(stamp.time / 100 % 100 * 60 + stamp.time % 100);
    int64_t delay = (seconds - stamped) % ZONE_STEP_SECONDS;
    if (delay >= SHORTEST_DELAY_SECONDS && delay <= LONGEST_DELAY_SECONDS)
        set_time(verdict, MOMENT_IN_DUMP_NAME, (seconds - delay) * NS_PER_SECOND);
}

/* Null unless the verdict rests on an event of the fault itself. */
static const struct clue *clue_of_fault(const struct inquiry *inquiry)
{
    const struct opinion *opinion = &inquiry->of_trace;
    if (!cause_is_fault(opinion->cause) || !opinion->trail ||
        opinion->clue == &opinion->trail->dumping.first ||
        opinion->clue == &inquiry->story->excessive_gc)
        return NULL;
    return opinion->clue;
}

void time_verdict(const struct inquiry *inquiry)
{
    const struct incident *incident = inquiry->incident;
    struct verdict *verdict = inquiry->verdict;
    set_time(verdict, MOMENT_OF_INCIDENT, incident->time_ns);
    if (!incident->has_time)
        return;
    /* A killed process had noted the time only now and then. */
    if (incident->process && process_is_recorded_jvm(incident->process) &&
        inquiry->story->last_ns > incident->time_ns)
        set_time(verdict, MOMENT_OF_INCIDENT, inquiry->story->last_ns);
    bool has_dates =
        incident->process && process_has_dates(incident->process) && !incident->time_is_local;
    const struct clue *fault = clue_of_fault(inquiry);
    const struct trail *dumper = inquiry->dumper ? inquiry->dumper : inquiry->of_trace.trail;
    if (has_dates && fault) {
        set_time(verdict, MOMENT_OF_FAULT, fault->kept.event.time_ns);
    } else if (has_dates && dumper && is_there(&dumper->dumping.first)) {
        set_time(verdict, MOMENT_OF_FIRST_DUMP, dumper->dumping.first.kept.event.time_ns);
        go_back_to_stamp(verdict, dumper->dumping.stamp);
    } else if (incident->javacore &&
               (!incident->process || incident->is_snap || inquiry->of_javacore.cause)) {
        go_back_to_stamp(verdict, stamp_in(incident->javacore->own_path));
    } else if (incident->is_snap && incident->life->is_jvm) {
        go_back_to_stamp(verdict, stamp_in(incident->file));
    }
}

static int64_t sorting_time(const struct verdict *verdict)
{
    const struct incident *incident = verdict->incident;
    if (incident->has_time)
        return verdict->time_ns;
    return incident->process ? incident->process->summary.start_ns : INT64_MAX;
}

/* The scripts and helpers around a program come after it. */
static size_t sorting_rank(const struct verdict *verdict)
{
    if (verdict->incident->life->is_jvm || cause_is_fault(verdict->cause))
        return 0;
    return verdict->suspect_rank ? verdict->suspect_rank : SIZE_MAX;
}

static int by_rank_and_time(const void *left, const void *right)
{
    const struct verdict *a = left;
    const struct verdict *b = right;
    int order = COMPARE(sorting_rank(a), sorting_rank(b));
    order = order ? order : COMPARE(sorting_time(a), sorting_time(b));
    return order ? order : COMPARE(a->incident->index, b->incident->index);
}

void sort_verdicts(struct section *section)
{
    if (section->verdicts.count > 1)
        qsort(section->verdicts.items, section->verdicts.count, sizeof(struct verdict),
              by_rank_and_time);
}
