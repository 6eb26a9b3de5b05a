/* Whether a call's own time differs between two runs by more than a busy machine would explain. */
#ifndef TDFT_REPORTS_DIFF_SELF_TIMES_H
#define TDFT_REPORTS_DIFF_SELF_TIMES_H

#include "reports/spans/span_totals.h"

struct time_change {
    const char *what; /* such as "median self time"; null if there is no change */
    double values_ns[2];
    double effect_ns; /* on the sum of its calls */
};

/* `run_ns` is the traced time of the shorter run. */
struct time_change compare_self_times(const struct span_totals *good, const struct span_totals *bad,
                                      double run_ns);

/* Whether this much time, gained or lost, stands out from such a run's jitter. */
bool is_material(double effect_ns, double run_ns);

#endif
