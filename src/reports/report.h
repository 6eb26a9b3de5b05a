/* What each report provides, and the one pass that feeds them all. */
#ifndef TDFT_REPORTS_REPORT_H
#define TDFT_REPORTS_REPORT_H

#include "analysis/calls.h"
#include "analysis/census.h"
#include "analysis/watch.h"
#include "base/calendar.h"
#include "reports/section.h"

/* What all reports can see. */
struct scene {
    struct trace *trace;
    struct census census; /* with each twin counted once */
    struct calls *calls;
    struct placement placement; /* of the event being fed */
    uint64_t twins;
};

struct report {
    const char *name;
    const char *title;
    const struct watch *watches;
    const char *option; /* that records what it needs */
    size_t state_size;  /* it starts zeroed */

    /* All but the last two may be null. */

    /* For watched events whose arguments are there. */
    void (*feed)(void *state, const struct event *event, int role, const struct value *values);
    /* The same for the second copy of an event that was stored twice, which others never see. */
    void (*feed_copy)(void *state, const struct event *event, int role, const struct value *values);
    bool (*wants_unwatched)(const struct tracepoint *tracepoint);
    void (*feed_unwatched)(void *state, const struct scene *scene, const struct event *event);
    void (*note_loss)(void *state, const struct event *loss);
    void (*opened)(void *state, struct call *call, const struct call *parent,
                   const struct event *entry);
    void (*closed)(void *state, const struct call *call, const struct event *exit);

    void (*finish)(void *state, const struct scene *scene, struct section *section);
    void (*release)(void *state);
};

enum {
    REPORT_COUNT = 8
};

extern const struct report summary_report, spans_report, gc_report, memory_report, failures_report,
    cache_report, jvmti_report, profile_report;
extern const struct report *const all_reports[REPORT_COUNT];

struct analysis {
    struct scene scene;
    bool is_overview;
    size_t count;
    struct section sections[REPORT_COUNT]; /* in the order of the reports */
    const struct report *reports[REPORT_COUNT];
    void *states[REPORT_COUNT];
};

/* A null `only` runs them all. */
void analyse(struct analysis *analysis, struct trace *trace, const struct filter *filter,
             const struct report *only);
void analysis_free(struct analysis *analysis);

/* An event's message, cut to a length that suits a table. It lives as long as the section. */
const char *message_of(struct section *section, const struct event *event);

/* A thread's id and name. It also lives as long as the section. */
const char *thread_title(struct section *section, const struct thread_name *writer);

/* An event that outlives the cursor's position. free(bytes.items) releases it. */
struct kept_event {
    struct event event;
    VECTOR(char) bytes;
};

static inline void keep_event(struct kept_event *kept, const struct event *event)
{
    kept->event = *event;
    if (event->tracepoint)
        kept->event.payload.data =
            memcpy(VECTOR_AT(kept->bytes, event->payload.size) - event->payload.size,
                   event->payload.data, event->payload.size);
}

#endif
