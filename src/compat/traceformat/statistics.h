/* traceformat -statistics */
#ifndef TDFT_COMPAT_TRACEFORMAT_STATISTICS_H
#define TDFT_COMPAT_TRACEFORMAT_STATISTICS_H

#include "reader/cursor.h"

void print_statistics(struct trace *trace, const struct filter *filter);

#endif
