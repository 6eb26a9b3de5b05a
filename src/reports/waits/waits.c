#include "reports/common/report.h"
#include "reports/waits/java_waits.h"
#include "reports/waits/native_waits.h"

struct waits {
    const struct scene *scene;
    struct event_totals events;
};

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
        add_wait_event(&waits->events, waits->scene->coverage.filter, event, arguments);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    struct waits *waits = state;
    size_t probed = count_probed_for_waits(scene->model);
    struct wait_sites sites = {.names_processes = probed > 1};
    if (probed > 0)
        add_waits_past_window(&waits->events, scene->coverage.filter, scene->trace);
    /* Until here, only the probe's events have counted as data. */
    section->has_data = false;
    report_java_waits(section, scene, &sites);
    report_native_waits(section, scene, &waits->events, &sites);
    move_waits_to_table(section, &sites);
    if (!section->has_data && probed > 0 && filter_omits_events(scene->coverage.filter))
        add_note(section, "The wait probe was on, but no wait on record passes the filter. "
                          "Leave the filter out for the totals of the whole run.");
    else if (!section->has_data && scene->model->javacores.count == 0)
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
