/* The allocations that failed, in a javacore's history of the collector. */
#ifndef TDFT_REPORTS_VERDICT_REFUSALS_H
#define TDFT_REPORTS_VERDICT_REFUSALS_H

#include "reports/verdict/inquiry.h"

/* Cites the last few. Returns the very last in words, as "1,024 bytes at 10:00:00 UTC", or null. */
const char *cite_refusals(const struct inquiry *inquiry, const struct javacore *javacore);

#endif
