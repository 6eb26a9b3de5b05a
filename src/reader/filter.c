#include "reader/filter.h"

#include <fnmatch.h>
#include <stdlib.h>

enum decision {
    UNDECIDED,
    PASSES,
    FAILS
};

struct sieve sieve_for(const struct filter *filter)
{
    return (struct sieve){
        .filter = *filter,
        .wall = period_within(filter->wall),
        .steady = period_within(filter->steady),
        .passes_all = !filter_limits_time(filter) && !filter->threads && !filter->selection &&
                      !filter->wants && !filter->keep,
    };
}

static bool names_thread(struct slice item, uint64_t id, const char *name)
{
    uint64_t number;
    char pattern[WRITER_NAME_LIMIT + 1];
    slice_copy(pattern, sizeof pattern, item);
    return (slice_to_number(item, &number) && number == id) || strcmp(pattern, name) == 0 ||
           fnmatch(pattern, name, 0) == 0;
}

bool filter_keeps_thread(const struct filter *filter, uint64_t id, const char *name)
{
    for (struct slice rest = slice_of(filter->threads); rest.size > 0;) {
        if (names_thread(slice_trim(slice_take_until(&rest, ',')), id, name))
            return true;
    }
    return !filter->threads;
}

static bool writer_passes(struct sieve *sieve, const struct thread_name *writer)
{
    uint8_t *decision = VECTOR_AT(sieve->by_writer, writer->index);
    if (*decision == UNDECIDED)
        *decision =
            filter_keeps_thread(&sieve->filter, writer->thread->id, writer->text) ? PASSES : FAILS;
    return *decision == PASSES;
}

static bool tracepoint_passes(struct sieve *sieve, const struct tracepoint *tracepoint)
{
    const struct filter *filter = &sieve->filter;
    uint8_t *decision = VECTOR_AT(sieve->by_tracepoint, tracepoint->index);
    if (*decision == UNDECIDED) {
        struct module_view view = component_view(tracepoint->component);
        bool is_selected = !filter->selection ||
                           selection_includes(slice_of(filter->selection), &view, tracepoint->id);
        *decision = is_selected && (!filter->wants || filter->wants(tracepoint, filter->context))
                        ? PASSES
                        : FAILS;
    }
    return *decision == PASSES;
}

bool sieve_passes(struct sieve *sieve, const struct event *event)
{
    return period_holds(sieve->wall, event->time_ns) &&
           period_holds(sieve->steady, event->steady_ns) &&
           (!sieve->filter.threads || writer_passes(sieve, event->writer)) &&
           (!event->tracepoint || tracepoint_passes(sieve, event->tracepoint));
}

size_t sieve_keep(struct sieve *sieve, const struct event **events, size_t count)
{
    const struct filter *filter = &sieve->filter;
    bool is_by_tracepoint = !filter_limits_time(filter) && !filter->threads;
    const struct tracepoint *passing = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct event *event = events[i];
        if ((is_by_tracepoint && event->tracepoint == passing) || sieve_passes(sieve, event)) {
            passing = event->tracepoint;
            events[kept++] = event;
        }
    }
    return filter->keep ? filter->keep(events, kept, filter->context) : kept;
}

void sieve_free(struct sieve *sieve)
{
    free(sieve->by_tracepoint.items);
    free(sieve->by_writer.items);
}

static bool may_hold_wanted(const struct sieve *sieve, const struct strand *strand, size_t part)
{
    struct part_times times = strand->type->times(strand, part);
    return times.steady.from_ns <= times.steady.to_ns && periods_overlap(times.wall, sieve->wall) &&
           periods_overlap(times.steady, sieve->steady);
}

struct stretch sieve_narrow(const struct sieve *sieve, struct strand *strand)
{
    struct stretch stretch = {strand, 0, strand->part_count};
    if (sieve->filter.process && strand->process != sieve->filter.process)
        stretch.end = 0;
    /* Without limits every part is read, so that damage to its times is found and not obeyed. */
    if (!filter_limits_time(&sieve->filter))
        return stretch;
    while (stretch.first < stretch.end && !may_hold_wanted(sieve, strand, stretch.first))
        stretch.first++;
    while (stretch.first < stretch.end && !may_hold_wanted(sieve, strand, stretch.end - 1))
        stretch.end--;
    return stretch;
}

struct period stretch_period(const struct stretch *stretch)
{
    struct period whole = {INT64_MAX, INT64_MIN};
    for (size_t part = stretch->first; part < stretch->end; part++) {
        struct period period = stretch->strand->type->times(stretch->strand, part).steady;
        whole.from_ns = period.from_ns < whole.from_ns ? period.from_ns : whole.from_ns;
        whole.to_ns = period.to_ns > whole.to_ns ? period.to_ns : whole.to_ns;
    }
    return whole;
}
