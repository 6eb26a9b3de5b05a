#include "views/html/scenery.h"

#include "reports/gc/history.h"

enum {
    PAUSES_FOR_EACH_ROW = 50,
    OPEN_CALLS_LISTED = 256 /* more than the script draws */
};

static void gen_periods(const struct page *page, const char *key, const period_list *periods)
{
    gen_array_member(page->json, key);
    for (size_t i = 0; i < periods->count; i++) {
        yajl_gen_array_open(page->json);
        gen_position(page, periods->items[i].from_ns);
        gen_position(page, periods->items[i].to_ns);
        yajl_gen_array_close(page->json);
    }
    yajl_gen_array_close(page->json);
}

static void gen_pause(const struct page *page, const struct gc_pause *pause)
{
    const double figures[] = {(double)pause->length_ns, pause->count,      pause->kinds,
                              pause->used_before,       pause->after.used, pause->after.total};
    yajl_gen_array_open(page->json);
    gen_position(page, pause->start.steady_ns);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        gen_number(page->json, figures[i]);
    yajl_gen_array_close(page->json);
}

static void gen_jvm(const struct page *page, const struct scene *scene, const struct life *life)
{
    yajl_gen json = page->json;
    struct gc_history history = gc_history_of(scene, life);
    /* A log of unknown zone has no place beside a trace. */
    size_t count = history.has_local_times && life->processes.count > 0 ? 0 : history.pauses.count;
    size_t limit = PAUSES_FOR_EACH_ROW * page->rows / count_jvms(&scene->incidents);
    size_t first = count > limit ? count - limit : 0;
    yajl_gen_map_open(json);
    gen_number_member(json, "life", (double)life->index);
    gen_number_member(json, "pid", (double)life->pid);
    gen_number_member(json, "hasLocalTimes", history.has_local_times);
    gen_number_member(json, "pauseCount", (double)history.pauses.count);
    gen_array_member(json, "pauses");
    for (size_t i = first; i < count; i++)
        gen_pause(page, &history.pauses.items[i]);
    yajl_gen_array_close(json);
    gen_periods(page, "whole", &history.whole);
    gen_periods(page, "dumps", &history.dumps);
    yajl_gen_map_close(json);
    gc_history_free(&history);
}

static void gen_process(const struct page *page, const struct scene *scene,
                        const struct process *process)
{
    yajl_gen json = page->json;
    yajl_gen_map_open(json);
    gen_number_member(json, "index", (double)process->index);
    gen_number_member(json, "life", (double)life_of(&scene->incidents, process)->index);
    gen_shown_member(page, "title", process_title(process));
    gen_number_member(json, "pid", (double)life_of(&scene->incidents, process)->pid);
    gen_position_member(page, "last", census_process(&scene->census, process)->last_ns);
    gen_position_member(page, "end",
                        census_process_end(&scene->census, process, scene->coverage.filter));
    gen_number_member(json, "isSuspended", process->is_suspended);
    gen_number_member(json, "endsEarly", (process->omissions & OMITS_LAST_EVENTS) != 0);
    yajl_gen_map_close(json);
}

/* As [the first event that has it, name]. */
static void gen_names(const struct page *page, const struct thread_excerpt *thread)
{
    const struct excerpted_event *events = thread->events.items;
    gen_array_member(page->json, "names");
    for (size_t i = 0; i < thread->events.count; i++) {
        if (i > 0 && events[i].writer == events[i - 1].writer)
            continue;
        yajl_gen_array_open(page->json);
        gen_number(page->json, (double)i);
        gen_shown_text(page, events[i].writer->text);
        yajl_gen_array_close(page->json);
    }
    yajl_gen_array_close(page->json);
}

static void gen_cut(const struct page *page, const struct thread_excerpt *thread)
{
    yajl_gen json = page->json;
    gen_number_member(json, "omitted", (double)thread->omitted);
    gen_number_member(json, "strays", (double)thread->strays);
    gen_array_member(json, "openAtCut");
    for (size_t i = 0; i < thread->open_at_cut.count && i < OPEN_CALLS_LISTED; i++) {
        yajl_gen_array_open(json);
        gen_position(page, thread->open_at_cut.items[i].start_ns);
        gen_shown_text(page, thread->open_at_cut.items[i].name);
        yajl_gen_array_close(json);
    }
    yajl_gen_array_close(json);
}

/* A thread with no events of its own has only those of the exception buffer. */
static int64_t kept_since(const struct census *census, const struct excerpted_event *first)
{
    const struct thread *thread = first->writer->thread;
    if (thread->index >= census->threads.count)
        return first->steady_ns;
    const struct thread_tally *tally = &census->threads.items[thread->index];
    if (tally->has_own_events)
        return tally->kept_since_ns;
    return tally->tally.events > 0 ? tally->tally.first.steady_ns : first->steady_ns;
}

static void gen_thread(const struct page *page, const struct census *census,
                       const struct thread_excerpt *excerpt)
{
    yajl_gen json = page->json;
    const struct excerpted_event *first = &excerpt->events.items[0];
    const struct thread *thread = first->writer->thread;
    yajl_gen_map_open(json);
    gen_number_member(json, "process", (double)thread->process->index);
    gen_shown_member(page, "id", thread->label);
    gen_shown_member(page, "name", latest_name(first->writer)->text);
    gen_number_member(json, "count", (double)excerpt->events.count);
    gen_position_member(page, "start", first->steady_ns);
    gen_wall_member(page, "wall", first->time_ns);
    if (thread->lacks_old_events)
        gen_position_member(page, "keptSince", kept_since(census, first));
    gen_names(page, excerpt);
    gen_cut(page, excerpt);
    gen_array_member(json, "cited");
    for (size_t i = 0; i < excerpt->events.count; i++) {
        if (excerpt->events.items[i].is_cited)
            gen_number(json, (double)i);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void gen_threads(const struct page *page, const struct scene *scene,
                        const struct excerpt *excerpt)
{
    bool *is_shown = allocate(scene->model->processes.count + 1, sizeof *is_shown);
    uint64_t omitted_events = 0;
    size_t omitted_threads = 0;
    gen_array_member(page->json, "threads");
    for (size_t i = 0; i < excerpt->threads.count; i++) {
        const struct thread_excerpt *thread = &excerpt->threads.items[i];
        omitted_events += thread->omitted;
        omitted_threads += thread->omitted > 0 && thread->events.count == 0;
        if (thread->events.count == 0)
            continue;
        gen_thread(page, &scene->census, thread);
        is_shown[thread->events.items[0].writer->thread->process->index] = true;
    }
    yajl_gen_array_close(page->json);
    gen_number_member(page->json, "omittedEvents", (double)omitted_events);
    gen_number_member(page->json, "omittedThreads", (double)omitted_threads);
    gen_array_member(page->json, "processes");
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        if (is_shown[i])
            gen_process(page, scene, scene->model->processes.items[i]);
    }
    yajl_gen_array_close(page->json);
    free(is_shown);
}

void gen_scenery(const struct page *page, const struct scene *scene, const struct excerpt *excerpt)
{
    gen_threads(page, scene, excerpt);
    struct sink doubts = sink_growing();
    put_doubts(&doubts, coverage_of_trace(&scene->coverage));
    gen_shown_member(page, "doubts", sink_string(&doubts));
    sink_free(&doubts);
    if (scene->census.total.events > 0)
        gen_position_member(page, "first", scene->census.total.first.steady_ns);
    gen_array_member(page->json, "jvms");
    for (size_t i = 0; scene->gc_traces && i < scene->incidents.lives.count; i++) {
        if (scene->incidents.lives.items[i]->is_jvm)
            gen_jvm(page, scene, scene->incidents.lives.items[i]);
    }
    yajl_gen_array_close(page->json);
}
