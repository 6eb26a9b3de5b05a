/* The ways in which a native program ends of its own will. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_DEPARTURE_H
#define TDFT_REPORTS_VERDICT_NATIVE_DEPARTURE_H

#include "reports/verdict/inquiry.h"

struct departure {
    const char *way; /* such as "exited with status 1"; null if nothing says that it left */
    bool has_failed; /* by its status */
    bool is_from_handler;
    const char *signal; /* of that handler; may be null */
};

struct departure read_departure(const struct inquiry *inquiry);

bool try_departure(const struct inquiry *inquiry, const struct segment_header *summary);
/* Whether that rule applies. */
bool has_departed(const struct inquiry *inquiry);

#endif
