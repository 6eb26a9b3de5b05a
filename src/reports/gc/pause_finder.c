#include "reports/gc/pause_finder.h"

/* When one of balanced's steps frees too little, the allocation fails at once, in the same stop. */
#define SAME_STOP_NS NS_PER_MS
/* After this long, the end of the stop must have gone unrecorded, as it does during a dump. */
#define LONGEST_LULL_NS (NS_PER_MS * 100)

enum {
    STEPS = GC_PARTIAL | GC_MARK_STEP,
    /* Only metronome reports cycles of this type. */
    GLOBAL_CYCLE = 1
};

static void keep_pause(struct pause_finder *finder, struct gc_pause pause, int64_t end_ns)
{
    pause.length_ns = pause.longest_ns = elapsed_ns(pause.start.steady_ns, end_ns);
    *VECTOR_PUSH(finder->pauses) = pause;
}

/* One whose end was lost is dropped. */
static void close_pause(struct pause_finder *finder)
{
    struct gc_state *now = &finder->now;
    if (now->has_pause && !now->open_pairs)
        keep_pause(finder, now->pause, now->end_ns);
    now->has_pause = false;
    now->after_step = false;
    now->open_pairs = 0;
}

static bool is_just_after_step(const struct gc_state *now, const struct event *event)
{
    return now->after_step && gc_pair_of(event)->cause == GC_ALLOCATION_FAILURE &&
           elapsed_ns(now->end_ns, event->steady_ns) < SAME_STOP_NS;
}

static bool goes_on_with(const struct gc_state *now, const struct event *start)
{
    const struct gc_pair *pair = gc_pair_of(start);
    if (!now->has_pause)
        return false;
    /* A second start of an open pair, or a start within a bare kind, means that an end was lost. */
    if (now->open_pairs)
        return !(now->open_pairs & gc_pair_bit(pair)) &&
               (now->stop.thread || (pair->kind && now->pause.cause != GC_UNEXPLAINED));
    if (now->stop.thread)
        return elapsed_ns(now->end_ns, start->steady_ns) < LONGEST_LULL_NS;
    return is_just_after_step(now, start);
}

static void open_pause(struct pause_finder *finder, const struct event *event,
                       const struct value *values)
{
    struct gc_state *now = &finder->now;
    const struct gc_pair *pair = gc_pair_of(event);
    /* A buffer can begin with the end of the step that opened the stop. */
    bool lacks_step = !now->has_pause && is_just_after_step(now, event);
    if (now->has_pause)
        now->stop.thread = NULL;
    close_pause(finder);
    now->has_pause = true;
    now->pause = gc_pause_at(gc_place_of(event));
    now->pause.cause = lacks_step || (pair->kind & STEPS) ? GC_TAXATION : pair->cause;
    now->pause.used_before = heap_of(event, values).used;
    if (now->pause.cause == GC_UNEXPLAINED)
        now->pause.cause = now->next_cause;
    now->next_cause = GC_UNEXPLAINED;
    if (!finder->opener)
        finder->opener = event->tracepoint;
}

static void start_pair(struct pause_finder *finder, const struct event *event,
                       const struct value *values)
{
    struct gc_state *now = &finder->now;
    const struct gc_pair *pair = gc_pair_of(event);
    if (!goes_on_with(now, event))
        open_pause(finder, event, values);
    now->open_pairs |= gc_pair_bit(pair);
    now->pause.kinds |= pair->kind;
    if (pair->kind == GC_GLOBAL)
        now->kickoff_thread = NULL;
}

/* What came before the end of a cause that never started was only the tail of a pause. */
static void drop_tail(struct pause_finder *finder)
{
    finder->now.has_pause = false;
    close_pause(finder);
    if (finder->has_cause)
        return;
    finder->pauses.count = 0;
    size_t kept = 0;
    gc_incidental_list *incidentals = &finder->incidentals;
    for (size_t i = 0; i < incidentals->count; i++) {
        if (incidentals->items[i].what == GC_KICKED_OFF)
            incidentals->items[kept++] = incidentals->items[i];
    }
    incidentals->count = kept;
}

static void end_pair(struct pause_finder *finder, const struct event *event,
                     const struct value *values)
{
    struct gc_state *now = &finder->now;
    const struct gc_pair *pair = gc_pair_of(event);
    bool was_open = now->open_pairs & gc_pair_bit(pair);
    if (!was_open && !pair->kind && !now->stop.thread) {
        drop_tail(finder);
        return;
    }
    if (!was_open && !now->open_pairs && !now->stop.thread)
        close_pause(finder);
    now->open_pairs &= ~gc_pair_bit(pair);
    now->end_ns = event->steady_ns;
    now->after_step = pair->kind & STEPS;
    struct heap heap = heap_of(event, values);
    if (isnan(heap.used))
        return;
    now->pause.after = heap;
    if (pair->kind)
        now->pause.survived = heap.used;
}

static void add_incidental(struct pause_finder *finder, const struct event *event,
                           enum gc_happening what, int64_t amount)
{
    *VECTOR_PUSH(finder->incidentals) =
        (struct gc_incidental){.place = gc_place_of(event), .what = what, .amount = (double)amount};
}

static void time_phase(struct pause_finder *finder, const struct event *event, bool is_start)
{
    struct gc_state *now = &finder->now;
    const struct gc_pair *pair = gc_pair_of(event);
    if (!is_start && now->phase == pair)
        add_incidental(finder, event, pair->phase,
                       elapsed_ns(now->phase_start_ns, event->steady_ns));
    now->phase = is_start ? pair : NULL;
    now->phase_start_ns = event->steady_ns;
}

/* It comes before its pause, or inside a quantum that then goes on to the end of the cycle. */
static void note_whole_cycle(struct gc_state *now, struct slice reason)
{
    if (!now->open_pairs)
        now->next_cause = gc_cause_of_reason(reason);
    else if (now->pause.cause == GC_UNEXPLAINED)
        now->pause.cause = gc_cause_of_reason(reason);
}

void pause_finder_feed(struct pause_finder *finder, const struct event *event, int role,
                       const struct value *values)
{
    struct gc_state *now = &finder->now;
    finder->has_events = true;
    if (role == GC_CAUSE_START || role == GC_KIND_START) {
        start_pair(finder, event, values);
    } else if (role == GC_CAUSE_END || role == GC_KIND_END) {
        end_pair(finder, event, values);
    } else if (role == GC_PHASE_START || role == GC_PHASE_END) {
        time_phase(finder, event, role == GC_PHASE_START);
    } else if (role == GC_KICKOFF) {
        add_incidental(finder, event, GC_KICKED_OFF, 0);
    } else if (role == GC_CYCLE) {
        finder->is_metronome |= values[0].bits == GLOBAL_CYCLE;
    } else if (role == GC_WHOLE_CYCLE) {
        note_whole_cycle(now, values[1].text);
    } else if (role == GC_EXCLUSIVE_ACCESS && now->open_pairs && isnan(now->pause.wait_ns)) {
        now->pause.wait_ns = (double)values[0].bits * 1e6 + (double)values[1].bits * 1e3;
    }
    finder->has_cause |= role == GC_CAUSE_START || role == GC_CAUSE_END;
}

void pause_finder_note_kickoff(struct pause_finder *finder, const struct event *event)
{
    finder->now.kickoff_thread = event_thread(event);
}

void pause_finder_note_stop(struct pause_finder *finder, const struct event *event)
{
    struct gc_state *now = &finder->now;
    const struct thread *thread = event_thread(event);
    if (now->open_pairs && (finder->is_of_exception_buffer || now->stop.thread == thread)) {
        now->stop.nested++;
        return;
    }
    close_pause(finder);
    now->stop = (struct stop){.thread = thread,
                              .start = gc_place_of(event),
                              .is_after_kickoff = now->kickoff_thread == thread};
    if (now->stop.is_after_kickoff)
        now->kickoff_thread = NULL;
}

void pause_finder_note_resumption(struct pause_finder *finder, const struct event *event)
{
    struct gc_state *now = &finder->now;
    struct stop *stop = &now->stop;
    bool is_own = stop->thread == event_thread(event);
    if (is_own && stop->nested > 0) {
        stop->nested--;
        return;
    }
    /* A thread that hands the stop to another may record its own end after the other's start. */
    if (!is_own && (stop->thread || now->open_pairs))
        return;
    if (is_own && now->has_pause && !finder->is_of_exception_buffer) {
        now->pause.start = stop->start;
        now->end_ns = event->steady_ns;
    } else if (is_own && !now->has_pause && stop->is_after_kickoff && finder->has_events) {
        struct gc_pause pause = gc_pause_at(stop->start);
        pause.cause = GC_CONCURRENT_KICKOFF;
        keep_pause(finder, pause, event->steady_ns);
    }
    close_pause(finder);
    *stop = (struct stop){0};
}

void pause_finder_note_loss(struct pause_finder *finder)
{
    close_pause(finder);
    finder->now = (struct gc_state){0};
}

void pause_finder_finish(struct pause_finder *finder)
{
    if (!finder->now.open_pairs)
        close_pause(finder);
    bool has_only_kickoffs = true;
    for (size_t i = 0; i < finder->pauses.count; i++) {
        struct gc_pause *pause = &finder->pauses.items[i];
        has_only_kickoffs &= pause->cause == GC_CONCURRENT_KICKOFF;
        if (finder->is_metronome && pause->cause == GC_UNEXPLAINED && pause->kinds == GC_GLOBAL)
            pause->cause = GC_QUANTUM;
    }
    /* Then the collections themselves were probably not traced, and a count would mislead. */
    if (has_only_kickoffs)
        finder->pauses.count = 0;
}

void pause_finder_free(struct pause_finder *finder)
{
    free(finder->pauses.items);
    free(finder->incidentals.items);
}
