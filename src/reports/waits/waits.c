#include "reports/common/report.h"
#include "reports/waits/java_waits.h"
#include "reports/waits/native_waits.h"

struct waits {
    const struct scene *scene;
    struct event_totals events;
};

static const struct watch ends_of_waits[] = {
    {"probe_wait", 1, 0, "sn"}, {"probe_wait", 2, 0, "sn"}, {0}};

static void start(void *state, const struct scene *scene)
{
    ((struct waits *)state)->scene = scene;
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    (void)role;
    struct waits *waits = state;
    if (!can_use_wait_totals(waits->scene, event_process(event)))
        add_wait_event(&waits->events, event, arguments);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    const struct waits *waits = state;
    struct wait_sites sites = {0};
    /* Until here, only the probe's events have counted as data. */
    section->has_data = false;
    report_java_waits(section, scene, &sites);
    report_native_waits(section, scene, &waits->events, &sites);
    move_waits_to(add_wait_table(section), &sites);
    if (!section->has_data && scene->model->javacores.count == 0)
        add_note(section, "No waits are on record. They come from a run with --probe wait, or "
                          "from javacores. `kill -3 PID` makes a JVM write one; take three, some "
                          "seconds apart.");
}

static void release(void *state)
{
    event_totals_free(&((struct waits *)state)->events);
}

const struct report waits_report = {
    .name = "waits",
    .title = "Waits",
    .watches = ends_of_waits,
    .option = "--probe wait",
    .state_size = sizeof(struct waits),
    .start = start,
    .feed = feed,
    .finish = finish,
    .release = release,
};
