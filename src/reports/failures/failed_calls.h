/* Calls that failed, grouped by operation, error and subject. */
#ifndef TDFT_REPORTS_FAILURES_FAILED_CALLS_H
#define TDFT_REPORTS_FAILURES_FAILED_CALLS_H

#include "reports/common/groups.h"
#include "reports/common/section.h"

struct failed_call {
    const struct tracepoint *source;
    const char *operation;
    const char *error;
    struct slice subject; /* a path or a call site; may be empty */
    uint64_t bytes;       /* 0 if unknown */
};

void count_failed_call(struct groups *calls, const struct failed_call *call);
void add_failed_calls(const struct groups *calls, struct section *section);

#endif
