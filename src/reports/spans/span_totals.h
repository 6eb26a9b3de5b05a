/* What the spans report gathers, which diff compares between runs. */
#ifndef TDFT_REPORTS_SPANS_SPAN_TOTALS_H
#define TDFT_REPORTS_SPANS_SPAN_TOTALS_H

#include "reports/common/call_times.h"

struct span_totals {
    const char *name; /* null if no call had this index */
    const struct tracepoint *entry;
    bool is_java_method;
    struct call_times times;
    struct durations self;
    uint64_t unfinished;
    uint64_t exceptions;     /* calls that ended by one */
    uint64_t own_exceptions; /* of those, the ones that did not come out of a traced callee */
};

/* The state of spans_report. */
struct spans {
    struct call_tree tree;
    VECTOR(struct span_totals) totals; /* by the index of their name */
    /* By thread: the depth of the call that an exception has just left, or 0. */
    VECTOR(size_t) thrown_from;
    bool lacks_callers; /* see call_lacks_callers */
};

#endif
