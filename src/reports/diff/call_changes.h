/* The calls that are new, gone, more or less frequent, failing, or slower in themselves. */
#ifndef TDFT_REPORTS_DIFF_CALL_CHANGES_H
#define TDFT_REPORTS_DIFF_CALL_CHANGES_H

#include "reports/diff/changes.h"

/* Also tells the comparison which tracepoints these changes speak for. */
void compare_calls(struct comparison *comparison);

#endif
