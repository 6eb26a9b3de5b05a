/* The summary's table of calls that had not returned when the trace ended. */
#ifndef TDFT_REPORTS_SUMMARY_OPEN_CALLS_H
#define TDFT_REPORTS_SUMMARY_OPEN_CALLS_H
#include "reports/common/report.h"

/* A zeroed one is empty. */
struct open_calls {
    VECTOR(kept_events) entries; /* by thread, then by depth */
};

static inline void open_calls_keep(struct open_calls *calls, const struct call *call,
                                   const struct event *entry)
{
    kept_events *entries = VECTOR_AT(calls->entries, event_thread(entry)->index);
    keep_event(VECTOR_AT(*entries, call->depth), entry);
}

void add_open_calls(const struct open_calls *calls, const struct scene *scene,
                    struct section *section);
void open_calls_free(struct open_calls *calls);

#endif
