/* The one pass that feeds all reports. */
#ifndef TDFT_REPORTS_ANALYSE_H
#define TDFT_REPORTS_ANALYSE_H
#include "reports/common/caveats.h"

/* Ends with null. */
extern const struct report *const all_reports[];

struct report_run {
    const struct report *report;
    void *state;
    struct shortfall shortfall;
    struct section section;
};

struct analysis {
    struct scene scene;
    size_t count;
    struct report_run *runs;
};

/*
 * A null `only` runs them all; else it is the first run, before any that it needs. The analysis
 * must stay where it is until it is freed.
 */
void analyse(struct analysis *analysis, struct trace *trace, const struct filter *filter,
             const struct report *only);
void analysis_free(struct analysis *analysis);

#endif
