/* When each incident happened, which can be minutes before its last dump was written. */
#ifndef TDFT_REPORTS_VERDICT_TIMING_H
#define TDFT_REPORTS_VERDICT_TIMING_H

#include "reports/verdict/inquiry.h"

/* After the opinions are weighed. */
void time_verdict(const struct inquiry *inquiry);

/* By time, but native processes without a fault come last, and among them the suspects first. */
void sort_verdicts(struct section *section);

#endif
