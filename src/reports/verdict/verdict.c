/* The cause of each incident. Events go to its story, which is judged at the end. */
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/last_steps.h"
#include "reports/verdict/lone_log.h"
#include "reports/verdict/native_program.h"
#include "reports/verdict/neighbours.h"
#include "reports/verdict/recorded_jvm.h"
#include "reports/verdict/snap_trigger.h"
#include "reports/verdict/suspects.h"
#include "reports/verdict/timing.h"
#include "reports/verdict/unseen_children.h"
#include "reports/verdict/weighing.h"
#include "reports/waits/hangs.h"

struct known_watch {
    bool is_known;
    const struct watch *watch;
};

struct stories {
    struct story of_threads;
    struct native_story of_probes;
};

struct verdicts {
    const struct incidents *incidents;
    struct stories *stories;            /* by incident */
    VECTOR(struct known_watch) watches; /* by tracepoint */
    struct last_steps steps;
    struct last_hits hits;
};

/* The launcher's command is the main class, or a jar, and then the program's arguments. */
static struct slice main_class_of(const struct incident *incident)
{
    struct slice command = option_value(incident, "-Dsun.java.command=");
    if (command.size == 0)
        return slice_of("");
    struct slice name = slice_take_until(&command, ' ');
    struct slice in_module = name;
    slice_take_until(&in_module, '/');
    return has_option_with(incident, "-Djdk.module.main=", "") ? in_module : name;
}

static void start(void *state, const struct scene *scene)
{
    struct verdicts *verdicts = state;
    verdicts->incidents = &scene->incidents;
    verdicts->stories = allocate(scene->incidents.all.count + 1, sizeof *verdicts->stories);
    for (size_t i = 0; i < scene->incidents.all.count; i++) {
        const struct incident *incident = scene->incidents.all.items[i];
        verdicts->stories[i].of_threads.main_class = main_class_of(incident);
        native_story_start(&verdicts->stories[i].of_probes, incident->process);
    }
}

/* In a JVM's trace any event counts, since it shows that its thread went on. */
static bool wants(const struct tracepoint *tracepoint)
{
    return component_is_of_jvm(tracepoint->component) || bears_on_native_verdict(tracepoint) ||
           is_step(tracepoint) || bears_on_native_story(tracepoint) ||
           may_have_fired_snap(tracepoint);
}

/* Null if another file of the incident gives the event. */
static struct stories *stories_of(const struct verdicts *verdicts, const struct event *event)
{
    const struct incident *incident = incident_of(verdicts->incidents, event);
    if (!incident || is_set_aside(verdicts->incidents, event))
        return NULL;
    return &verdicts->stories[incident->index];
}

static void feed_any(void *state, const struct event *event)
{
    struct verdicts *verdicts = state;
    if (!process_is_from_openj9(event_process(event)))
        last_steps_feed(&verdicts->steps, event);
    last_hits_feed(&verdicts->hits, event);
    struct stories *stories = stories_of(verdicts, event);
    if (!stories)
        return;
    if (!component_is_of_jvm(event->tracepoint->component)) {
        native_story_feed(&stories->of_probes, event);
        if (!bears_on_native_verdict(event->tracepoint))
            return;
    }
    struct known_watch *known = VECTOR_AT(verdicts->watches, event->tracepoint->index);
    if (!known->is_known)
        *known = (struct known_watch){true, clue_watch_of(event->tracepoint)};
    story_feed(&stories->of_threads, event, known->watch);
}

static void feed_either_copy(void *state, const struct event *event, int role,
                             const struct arguments *arguments)
{
    (void)role, (void)arguments;
    if (wants(event->tracepoint))
        feed_any(state, event);
}

static void opened(void *state, struct call *call, const struct call *parent,
                   const struct event *entry)
{
    (void)parent;
    last_steps_open(&((struct verdicts *)state)->steps, call, entry);
}

static void closed(void *state, const struct call *call, const struct event *exit)
{
    if (exit)
        last_hits_close(&((struct verdicts *)state)->hits, call, exit);
}

static void note_loss(void *state, const struct event *loss)
{
    struct stories *stories = stories_of(state, loss);
    if (stories && process_is_jvm(event_process(loss)))
        story_note_loss(&stories->of_threads, loss);
}

static void judge(struct inquiry *inquiry)
{
    const struct incident *incident = inquiry->incident;
    struct verdict *verdict = inquiry->verdict;
    verdict->incident = incident;
    if (!incident->process && !incident->javacore)
        judge_lone_log(inquiry);
    else if (incident->process && process_is_recorded_jvm(incident->process))
        judge_recorded_jvm(inquiry);
    else if (incident->life->is_jvm)
        judge_jvm(inquiry);
    else if (!try_copy_of_jvm(inquiry))
        judge_native_program(inquiry);
    if (verdict->threads.count == 0 && verdict->thread_name)
        *VECTOR_PUSH(verdict->threads) = verdict->thread_name;
    time_verdict(inquiry);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    const struct verdicts *verdicts = state;
    size_t count = scene->incidents.all.count;
    struct inquiry *inquiries = allocate(count + 1, sizeof *inquiries);
    section->has_data = true;
    VECTOR_EXTEND(section->verdicts, count);
    for (size_t i = 0; i < count; i++) {
        const struct incident *incident = scene->incidents.all.items[i];
        inquiries[i] = (struct inquiry){
            .section = section,
            .scene = scene,
            .incident = incident,
            .javacore = incident->javacore,
            .story = &verdicts->stories[i].of_threads,
            .native_story = &verdicts->stories[i].of_probes,
            .last_hits = &verdicts->hits,
            .verdict = &section->verdicts.items[i],
        };
        judge(&inquiries[i]);
        cite_last_steps(&inquiries[i], &verdicts->steps);
    }
    consult_neighbours(inquiries, count);
    choose_suspects(inquiries, count);
    free(inquiries);
    describe_hangs(section, scene);
    sort_verdicts(section);
    mark_recurrences(section, scene);
    note_unseen_children(section);
}

static void release(void *state)
{
    struct verdicts *verdicts = state;
    for (size_t i = 0; i < verdicts->incidents->all.count; i++) {
        story_free(&verdicts->stories[i].of_threads);
        native_story_free(&verdicts->stories[i].of_probes);
    }
    free(verdicts->stories);
    last_steps_free(&verdicts->steps);
    last_hits_free(&verdicts->hits);
    free(verdicts->watches.items);
}

/* The collector's events are stored twice, and only the copy in a thread's own buffer names it. */
static const struct watch stored_twice[] = {{"j9mm", ANY_ID, 0, ""}, {0}};

const struct report verdict_report = {
    .name = "verdict",
    .title = "Verdict",
    .watches = stored_twice,
    .state_size = sizeof(struct verdicts),
    .wants_repeats = true,
    .start = start,
    .feed = feed_either_copy,
    .feed_copy = feed_either_copy,
    .wants_unwatched = wants,
    .feed_unwatched = feed_any,
    .note_loss = note_loss,
    .opened = opened,
    .closed = closed,
    .finish = finish,
    .release = release,
};
