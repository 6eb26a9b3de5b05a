#include "reports/gc/log_clock.h"

/* A trace's clock is a line between two readings of the log's, which may have been adjusted. */
#define WIDEST_DRIFT_NS (NS_PER_SECOND * 5)

enum {
    /* At each end of a trace. */
    PAUSES_TO_MATCH = 16
};

/* Both have the heap to the byte, and about the same length. */
static bool look_alike(const struct gc_pause *logged, const struct gc_pause *traced)
{
    double length_ns = (double)logged->length_ns;
    return logged->survived == traced->survived &&
           fabs(length_ns - (double)traced->length_ns) < 0.05 * length_ns + (double)NS_PER_MS;
}

/* If one of the pauses is in the logs, gives how far their clock is ahead. */
static bool find_clock_lead(const struct log_history *logs, const gc_pause_list *traced,
                            int64_t *lead_ns)
{
    int64_t least_drift_ns = WIDEST_DRIFT_NS;
    for (size_t i = 0; i < traced->count; i++) {
        if (i >= PAUSES_TO_MATCH && i + PAUSES_TO_MATCH < traced->count)
            continue;
        const struct gc_pause *pause = &traced->items[i];
        for (size_t j = 0; j < logs->pauses.count; j++) {
            const struct gc_pause *logged = &logs->pauses.items[j];
            int64_t ahead_ns = elapsed_ns(pause->start.steady_ns, logged->start.steady_ns);
            if (!look_alike(logged, pause) || ahead_ns > WIDEST_ZONE_NS + WIDEST_DRIFT_NS ||
                ahead_ns < -WIDEST_ZONE_NS)
                continue;
            int64_t drift_ns = llabs(ahead_ns - nearest_zone_ns(ahead_ns));
            if (drift_ns < least_drift_ns) {
                least_drift_ns = drift_ns;
                *lead_ns = ahead_ns;
            }
        }
    }
    return least_drift_ns < WIDEST_DRIFT_NS;
}

static void set_back(struct gc_place *place, int64_t lead_ns)
{
    place->time_ns = elapsed_ns(nearest_zone_ns(lead_ns), place->steady_ns);
    place->steady_ns = elapsed_ns(lead_ns, place->steady_ns);
}

static void set_all_back(struct log_history *logs, int64_t lead_ns)
{
    for (size_t i = 0; i < logs->pauses.count; i++)
        set_back(&logs->pauses.items[i].start, lead_ns);
    for (size_t i = 0; i < logs->incidentals.count; i++)
        set_back(&logs->incidentals.items[i].place, lead_ns);
    for (size_t i = 0; i < logs->whole.count; i++) {
        struct period *period = &logs->whole.items[i];
        period->from_ns = elapsed_ns(lead_ns, period->from_ns);
        period->to_ns = elapsed_ns(lead_ns, period->to_ns);
    }
    if (logs->start_ns != 0)
        logs->start_ns = elapsed_ns(lead_ns, logs->start_ns);
}

bool set_log_clock(struct log_history *logs, const struct life *life,
                   const struct gc_traces *traces, const gc_incident_list *incidents)
{
    /* A javacore has the zone of its own time, which is mostly that of the end. */
    bool is_of_end = life->javacores.count > 0 && life->javacores.items[0]->has_zone;
    int64_t lead_ns = life->zone_ns - (is_of_end ? logs->zone_change_ns : 0);
    bool is_matched = false;
    for (size_t i = incidents->count; i-- > 0 && !is_matched;) {
        const struct gc_trace *trace = gc_trace_of(traces, incidents->items[i]);
        for (size_t j = GC_BUFFER_COUNT; j-- > 0 && !is_matched;)
            is_matched = find_clock_lead(logs, &trace->finders[j].pauses, &lead_ns);
    }
    if (is_matched || life->has_zone)
        set_all_back(logs, lead_ns);
    return is_matched || life->has_zone;
}
