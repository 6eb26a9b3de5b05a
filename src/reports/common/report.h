/* What each report provides, and what it can see. */
#ifndef TDFT_REPORTS_COMMON_REPORT_H
#define TDFT_REPORTS_COMMON_REPORT_H
#include "analysis/coverage.h"
#include "analysis/incidents.h"
#include "analysis/watch.h"
#include "model/kept_event.h"
#include "reports/common/phrases.h"

/* What all reports can see. */
struct scene {
    const struct model *model;
    struct trace *trace;  /* for reading past the filter, once all events are fed */
    struct census census; /* with each twin counted once */
    struct coverage coverage;
    struct calls *calls;
    struct incidents incidents;
    uint64_t twins;
    size_t events_to_come; /* while feeding: at least so many more will be fed, losses included */
    bool has_verdicts;     /* they are shown too, so findings need not name a cause */
    const struct section *verdicts;    /* null unless they are shown; they finish first */
    const struct gc_traces *gc_traces; /* for the gc report and the verdict */
};

struct report {
    const char *name;
    const char *title;
    /* The first of each component is the one that the report can least do without. */
    const struct watch *watches;
    const char *option;  /* that records what it needs */
    size_t state_size;   /* it starts zeroed */
    bool wants_repeats;  /* it is fed an event for each Snap that holds it, and not once */
    bool needs_no_watch; /* the unwatched events alone can make a report */

    /* All but the last two may be null. */

    /* Before the first event. Of the scene, only the model and the incidents are complete. */
    void (*start)(void *state, const struct scene *scene);
    /* For watched events whose arguments are there. */
    void (*feed)(void *state, const struct event *event, int role,
                 const struct arguments *arguments);
    /* The same for the second copy of an event that was stored twice, which others never see. */
    void (*feed_copy)(void *state, const struct event *event, int role,
                      const struct arguments *arguments);
    bool (*wants_unwatched)(const struct tracepoint *tracepoint);
    void (*feed_unwatched)(void *state, const struct event *event);
    void (*note_loss)(void *state, const struct event *loss);
    void (*opened)(void *state, struct call *call, const struct call *parent,
                   const struct event *entry);
    void (*closed)(void *state, const struct call *call, const struct event *exit);
    /* After the last event, and before any report finishes. */
    void (*end)(void *state);

    void (*finish)(void *state, const struct scene *scene, struct section *section);
    void (*release)(void *state);
};

static inline bool is_of_wait_probe(const struct tracepoint *tracepoint)
{
    return tracepoint && strcmp(tracepoint->component->name, "probe_wait") == 0;
}

extern const struct report verdict_report, summary_report, spans_report, gc_report, memory_report,
    failures_report, cache_report, jvmti_report, profile_report, jit_report, waits_report;

#endif
