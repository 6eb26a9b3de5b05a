#include "views/html/excerpt.h"

#include "analysis/repeats.h"
#include "analysis/tracepoint_ids.h"
#include "analysis/twins.h"
#include "views/html/method_stacks.h"

enum {

    CITED_LIMIT = 4096 /* a coarse clock gives many events the time of one piece of evidence */
};

typedef VECTOR(uint64_t) count_list;

struct gathering {
    struct excerpt *excerpt;
    const struct census *census;
    uint64_t quota; /* of events, for each thread */
    VECTOR(int64_t) cited_times;
    size_t cited_count;
    struct shaper shaper;
    struct repeats repeats;
    struct twins twins;
    struct method_stacks methods;
    size_t held; /* bytes */
};

/* The most that each may keep, if all together may keep `limit`. */
static uint64_t fair_quota(const count_list *counts, uint64_t limit)
{
    uint64_t low = 0;
    for (uint64_t high = limit; low < high;) {
        uint64_t quota = high - (high - low) / 2;
        uint64_t sum = 0;
        for (size_t i = 0; i < counts->count; i++)
            sum += counts->items[i] < quota ? counts->items[i] : quota;
        if (sum <= limit)
            low = quota;
        else
            high = quota - 1;
    }
    return low;
}

static int by_time(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static int by_latest_end(const void *left, const void *right)
{
    const struct thread_tally *a = *(const struct thread_tally *const *)left;
    const struct thread_tally *b = *(const struct thread_tally *const *)right;
    int order = COMPARE(b->tally.last.steady_ns, a->tally.last.steady_ns);
    return order ? order : COMPARE(a, b);
}

static void want_evidence(struct gathering *gathering, const struct section *verdicts)
{
    for (size_t i = 0; verdicts && i < verdicts->verdicts.count; i++) {
        const struct verdict *verdict = &verdicts->verdicts.items[i];
        if (verdict_is_routine(verdict) && verdicts->verdicts.count > 1)
            continue;
        for (size_t j = 0; j < verdict->evidence.count; j++) {
            if (verdict->evidence.items[j].line == 0)
                VECTOR_APPEND(gathering->cited_times, verdict->evidence.items[j].time_ns);
        }
        for (size_t j = 0; j < verdict->involved.count; j++)
            VECTOR_AT(gathering->excerpt->threads, verdict->involved.items[j]->index)->is_wanted =
                true;
    }
    VECTOR_SORT(gathering->cited_times, by_time);
}

/* Those that were active last, if there are too many. */
static void want_threads(struct gathering *gathering, struct excerpt_limits limits)
{
    const struct census *census = gathering->census;
    VECTOR(const struct thread_tally *) ranked = {0};
    for (size_t i = 0; i < census->threads.count; i++) {
        if (census->threads.items[i].writer)
            VECTOR_APPEND(ranked, &census->threads.items[i]);
    }
    VECTOR_SORT(ranked, by_latest_end);
    count_list counts = {0};
    for (size_t i = 0; i < ranked.count; i++) {
        struct thread_excerpt *thread =
            VECTOR_AT(gathering->excerpt->threads, ranked.items[i]->writer->thread->index);
        thread->is_wanted |= i < limits.threads && i < limits.events;
        if (thread->is_wanted)
            VECTOR_APPEND(counts, ranked.items[i]->tally.events);
    }
    gathering->quota = fair_quota(&counts, limits.events);
    free(counts.items);
    free(ranked.items);
}

static bool is_cited(struct gathering *gathering, const struct event *event)
{
    if (gathering->cited_times.count == 0 || gathering->cited_count == CITED_LIMIT ||
        !bsearch(&event->time_ns, gathering->cited_times.items, gathering->cited_times.count,
                 sizeof(int64_t), by_time))
        return false;
    gathering->cited_count++;
    return true;
}

static uint32_t number_kind(struct gathering *gathering, const struct event *event,
                            struct placement placement)
{
    struct event_kind kind = {event->tracepoint, NULL, placement.kind};
    if (placement.kind == PLACED_OPENING) {
        size_t count;
        const struct call *open =
            calls_still_open(gathering->excerpt->calls, event_thread(event), &count);
        kind.call = open[count - 1].name;
    }
    struct name *name = find_counted(&gathering->excerpt->kinds, BYTES_OF(kind), &gathering->held);
    *(struct event_kind *)name->record = kind;
    return (uint32_t)name->index;
}

static bool is_of_cpu_probe(const struct event *event, enum probe_cpu_id id)
{
    return event->tracepoint && is_tracepoint(event->tracepoint, "probe_cpu", id);
}

static struct excerpted_event *keep(struct gathering *gathering, struct thread_excerpt *thread,
                                    const struct event *event, struct placement placement)
{
    struct excerpt *excerpt = gathering->excerpt;
    struct arguments arguments;
    event_decode(event, &arguments);
    size_t first_number = thread->numbers.count;
    struct slice shape = shape_message(&gathering->shaper, event, &arguments, &thread->numbers);
    struct excerpted_event kept = {
        .steady_ns = event->steady_ns,
        .time_ns = event->time_ns,
        .writer = event->writer,
        .kind = number_kind(gathering, event, placement),
        .shape = (uint32_t)find_counted(&excerpt->shapes, shape, &gathering->held)->index,
        .stack = number_stack(&excerpt->stacks, event, &arguments, &gathering->held),
        .depth = (uint32_t)placement.depth,
        .number_count = (uint32_t)(thread->numbers.count - first_number),
    };
    thread->is_after_whole_sample = is_of_cpu_probe(event, CPU_SAMPLE) && arguments.stack.size > 0;
    gathering->held += sizeof kept + kept.number_count * sizeof(uint64_t);
    VECTOR_APPEND(thread->events, kept);
    return &thread->events.items[thread->events.count - 1];
}

static void cross_cut(struct gathering *gathering, struct thread_excerpt *thread,
                      const struct event *event)
{
    size_t count;
    const struct call *open =
        calls_still_open(gathering->excerpt->calls, event_thread(event), &count);
    for (size_t i = 0; i < count; i++)
        *VECTOR_PUSH(thread->open_at_cut) = (struct begun_call){open[i].name, open[i].start_ns};
    thread->is_past_cut = true;
}

/* It passes over repeats and second copies as the census did, whose counts place the cut. */
static void feed(struct gathering *gathering, const struct event *event)
{
    if (event->tracepoint && is_repeat(&gathering->repeats, event))
        return;
    bool is_copy = event->tracepoint && event_process(event)->has_reserved_events &&
                   is_second_copy(&gathering->twins, event);
    size_t index = event_thread(event)->index;
    struct thread_excerpt *thread = VECTOR_AT(gathering->excerpt->threads, index);
    const struct census *census = gathering->census;
    uint64_t total = index < census->threads.count ? census->threads.items[index].tally.events : 0;
    if (!thread->is_past_cut && thread->is_wanted && gathering->quota > 0 &&
        thread->seen + gathering->quota >= total)
        cross_cut(gathering, thread, event);
    struct placement placement = calls_feed(gathering->excerpt->calls, event);
    bool counts = event->tracepoint && !is_copy;
    thread->seen += counts;
    bool cited = event->tracepoint && is_cited(gathering, event);
    if (thread->is_after_whole_sample && !cited && is_of_cpu_probe(event, CPU_CALLER))
        return;
    bool is_needless = is_copy && placement.kind == PLACED_INSTANT;
    bool is_kept = cited || (thread->is_past_cut && !is_needless);
    if (!is_copy)
        method_stacks_feed(&gathering->methods, event, is_kept ? thread->events.count : NOT_KEPT);
    if (is_kept) {
        keep(gathering, thread, event, placement)->is_cited = cited;
        thread->strays += !thread->is_past_cut;
    } else {
        thread->omitted += counts;
    }
}

static void attach_method_stacks(struct excerpt *excerpt, struct method_stacks *methods)
{
    method_stacks_finish(methods, &excerpt->stacks);
    for (size_t i = 0; i < methods->events.count; i++) {
        const struct sampled_event *sampled = &methods->events.items[i];
        excerpt->threads.items[sampled->thread].events.items[sampled->place].stack = sampled->stack;
    }
    method_stacks_free(methods);
}

/* False if it stopped for want of memory. */
static bool gather(struct excerpt *excerpt, const struct document *document,
                   struct excerpt_limits limits)
{
    *excerpt = (struct excerpt){.kinds = {.record_size = sizeof(struct event_kind)},
                                .stacks = stack_dictionary_create(),
                                .calls = calls_create((struct call_observer){0})};
    struct gathering gathering = {
        .excerpt = excerpt, .census = &document->scene->census, .shaper = shaper_create()};
    method_stacks_start(&gathering.methods, &gathering.held);
    want_evidence(&gathering, document->verdicts);
    want_threads(&gathering, limits);
    struct cursor *cursor = cursor_open(document->trace, document->scene->coverage.filter);
    for (const struct event *event;
         gathering.held <= limits.memory && (event = cursor_next(cursor));)
        feed(&gathering, event);
    cursor_close(cursor);
    bool is_whole = gathering.held <= limits.memory;
    attach_method_stacks(excerpt, &gathering.methods);
    shaper_free(&gathering.shaper);
    free(gathering.cited_times.items);
    free(gathering.repeats.by_thread.items);
    free(gathering.twins.by_tracepoint.items);
    return is_whole;
}

void excerpt_take(struct excerpt *excerpt, const struct document *document,
                  struct excerpt_limits limits)
{
    while (!gather(excerpt, document, limits) && limits.events > 0) {
        size_t count = excerpt_event_count(excerpt);
        limits.events = (count < limits.events ? count : limits.events) * 2 / 3;
        excerpt_free(excerpt);
    }
}

size_t excerpt_event_count(const struct excerpt *excerpt)
{
    size_t count = 0;
    for (size_t i = 0; i < excerpt->threads.count; i++)
        count += excerpt->threads.items[i].events.count;
    return count;
}

static void replay_calls(struct thread_excerpt *thread, const struct excerpted_event *event,
                         const struct event_kind *kind)
{
    if (thread->open_at_cut.count > event->depth)
        thread->open_at_cut.count = event->depth;
    if (kind->placement == PLACED_OPENING)
        *VECTOR_PUSH(thread->open_at_cut) = (struct begun_call){kind->call, event->steady_ns};
}

static void move_cut(const struct excerpt *excerpt, struct thread_excerpt *thread, size_t cut,
                     bool keeps_evidence)
{
    size_t kept = 0;
    uint64_t *from = thread->numbers.items;
    size_t kept_numbers = 0;
    for (size_t i = 0; i < thread->events.count; i++) {
        struct excerpted_event event = thread->events.items[i];
        const struct event_kind *kind = kind_of(excerpt, &event);
        if (i >= thread->strays && i < cut)
            replay_calls(thread, &event, kind);
        bool stays = i >= cut || (event.is_cited && keeps_evidence);
        if (stays)
            thread->events.items[kept++] = event;
        thread->omitted += !stays && kind->tracepoint;
        for (size_t j = 0; j < event.number_count; j++, from++) {
            if (stays)
                thread->numbers.items[kept_numbers++] = *from;
        }
    }
    thread->strays = kept - (thread->events.count - cut);
    thread->events.count = kept;
    thread->numbers.count = kept_numbers;
}

void excerpt_shrink(struct excerpt *excerpt, size_t event_limit)
{
    count_list counts = {0};
    size_t strays = 0;
    for (size_t i = 0; i < excerpt->threads.count; i++) {
        const struct thread_excerpt *thread = &excerpt->threads.items[i];
        VECTOR_APPEND(counts, thread->events.count - thread->strays);
        strays += thread->strays;
    }
    uint64_t quota = fair_quota(&counts, event_limit > strays ? event_limit - strays : 0);
    for (size_t i = 0; i < counts.count; i++) {
        struct thread_excerpt *thread = &excerpt->threads.items[i];
        size_t tail = counts.items[i] < quota ? counts.items[i] : quota;
        move_cut(excerpt, thread, thread->events.count - tail, event_limit > 0);
    }
    free(counts.items);
}

void excerpt_free(struct excerpt *excerpt)
{
    for (size_t i = 0; i < excerpt->threads.count; i++) {
        free(excerpt->threads.items[i].events.items);
        free(excerpt->threads.items[i].numbers.items);
        free(excerpt->threads.items[i].open_at_cut.items);
    }
    free(excerpt->threads.items);
    name_table_free(&excerpt->kinds);
    name_table_free(&excerpt->shapes);
    stack_dictionary_free(&excerpt->stacks);
    calls_destroy(excerpt->calls);
}
