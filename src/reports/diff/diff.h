/* What changed from a good run to a bad one, ranked. Both analyses are of all reports. */
#ifndef TDFT_REPORTS_DIFF_DIFF_H
#define TDFT_REPORTS_DIFF_DIFF_H

#include "reports/analyse.h"

void compare_runs(const struct analysis *good, const struct analysis *bad, struct section *section);

#endif
