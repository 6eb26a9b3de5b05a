/* The ways in which a native program ends of its own will. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_DEPARTURE_H
#define TDFT_REPORTS_VERDICT_NATIVE_DEPARTURE_H

#include "reports/verdict/inquiry.h"

bool tells_of_departure(const struct tracepoint *tracepoint);

bool try_departure(const struct inquiry *inquiry, const struct segment_header *summary);
/* Whether that rule applies. */
bool has_departed(const struct inquiry *inquiry);

#endif
