/* What traceformat writes before the events. */
#ifndef TDFT_COMPAT_TRACEFORMAT_SUMMARY_H
#define TDFT_COMPAT_TRACEFORMAT_SUMMARY_H

#include "compat/traceformat/listing.h"

void put_summary(struct sink *out, const struct trace *trace, const struct time_style *time);

#endif
