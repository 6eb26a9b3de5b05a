#include "analysis/life.h"

#include <math.h>

struct life *add_life(life_list *lives)
{
    struct life **place = VECTOR_PUSH(*lives);
    *place = allocate(1, sizeof **place);
    (*place)->index = lives->count - 1;
    return *place;
}

void life_list_free(life_list *lives)
{
    for (size_t i = 0; i < lives->count; i++) {
        free(lives->items[i]->processes.items);
        free(lives->items[i]->javacores.items);
        free(lives->items[i]->gc_logs.items);
        free(lives->items[i]);
    }
    free(lives->items);
}

int64_t local_start_of(const struct life *life)
{
    for (size_t i = 0; i < life->javacores.count; i++) {
        if (life->javacores.items[i]->local_start_ns != 0)
            return life->javacores.items[i]->local_start_ns;
    }
    const struct gc_log *log = life->gc_logs.count > 0 ? life->gc_logs.items[0] : NULL;
    return log && log->has_start ? log->local_first_ns : 0;
}

int64_t nearest_zone_ns(int64_t lead_ns)
{
    return (int64_t)round((double)lead_ns / (double)ZONE_STEP_NS) * ZONE_STEP_NS;
}

struct start_match {
    int64_t distance_ns;
    bool has_zone;
    int64_t zone_ns;
};

/* A trace's times are UTC, so the two starts differ by a zone, and zones go in steps. */
static struct start_match match_start(const struct life *life, int64_t local_start_ns)
{
    int64_t known_ns = local_start_of(life);
    if (known_ns != 0)
        return (struct start_match){.distance_ns = llabs(elapsed_ns(known_ns, local_start_ns))};
    if (life->processes.count == 0)
        return (struct start_match){.distance_ns = INT64_MAX};
    int64_t ahead_ns = elapsed_ns(life->processes.items[0]->summary.start_ns, local_start_ns);
    if (ahead_ns < -WIDEST_ZONE_NS - START_SPREAD_NS || ahead_ns > WIDEST_ZONE_NS + START_SPREAD_NS)
        return (struct start_match){.distance_ns = INT64_MAX};
    int64_t zone_ns = nearest_zone_ns(ahead_ns);
    return (struct start_match){llabs(ahead_ns - zone_ns), true, zone_ns};
}

struct life *life_that_started(const life_list *lives, uint64_t pid, int64_t local_start_ns,
                               int64_t nameless_spread_ns)
{
    struct life *best = NULL;
    struct start_match best_match = {.distance_ns = INT64_MAX};
    for (size_t i = 0; i < lives->count; i++) {
        struct life *life = lives->items[i];
        if (!life->is_jvm || !pids_fit(life->pid, pid))
            continue;
        struct start_match match = match_start(life, local_start_ns);
        int64_t spread_ns = pid && life->pid ? START_SPREAD_NS : nameless_spread_ns;
        if (match.distance_ns <= spread_ns && match.distance_ns < best_match.distance_ns) {
            best = life;
            best_match = match;
        }
    }
    if (best && !best->pid)
        best->pid = pid;
    if (best && best_match.has_zone) {
        best->has_zone = true;
        best->zone_ns = best_match.zone_ns;
    }
    return best;
}
