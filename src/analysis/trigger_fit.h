/* Whether a recorded event is one that a trigger's clause acts on. */
#ifndef TDFT_ANALYSIS_TRIGGER_FIT_H
#define TDFT_ANALYSIS_TRIGGER_FIT_H

#include "model/model.h"
#include "options/trigger.h"

/* The call that an event ends. */
struct ended_span {
    const char *name; /* null if it ends none, or the Entry is not in the trace */
    int64_t duration_ns;
};

/* It does not count hits, so a clause's delay and match count play no part. */
bool clause_fits_event(const struct clause *clause, enum action action, const struct event *event,
                       const struct ended_span *span);

#endif
