/* The table of changes that all ways of comparing two runs add to. */
#ifndef TDFT_REPORTS_DIFF_CHANGES_H
#define TDFT_REPORTS_DIFF_CHANGES_H

#include "model/names.h"
#include "reports/analyse.h"

struct comparison {
    const struct analysis *runs[2]; /* the good one first */
    struct table *changes;
    unsigned doubts;
    size_t incomparable;
    size_t unchosen_functions;
    bool has_unlike_definitions;
    bool has_java_methods;
    bool traces_other_methods;
    struct name_table spoken_for; /* tracepoints whose change is told as that of their call */
};

struct change {
    const char *subject;
    const char *what;   /* such as "exception", for "new exception" and "exception gone" */
    const char *ratio;  /* such as "count", for "count x3" */
    const char *remark; /* may be null */
    enum unit unit;
    double values[2];
    bool is_present[2];
    double score;
    /* For a count, what it counts. Null if there is no telling whether all were traced. */
    const struct tracepoint *source;
    bool needs_arguments;
    bool is_uncertain;
};

void start_changes(struct comparison *comparison, struct section *section);

/* False if it is left out, because only one of the runs could have shown it. */
bool add_change(struct comparison *comparison, const struct change *change);

/* Sorts them, and adds the notes. */
void finish_changes(struct comparison *comparison);

/* Whether two counts differ by half, and by more than chance. */
bool counts_differ(double one, double other);

/* From 0 to 9: grows with the ratio. A fall counts for less than a rise. */
double ratio_score(const double values[2]);

void speak_for(struct comparison *comparison, const char *component, uint32_t id);
bool is_spoken_for(const struct comparison *comparison, const struct tracepoint *tracepoint);

const struct report_run *run_of_report(const struct analysis *analysis, const char *name);

#endif
