/* A javacore lists the collector's last few events as text, with times of day but no dates. */
#ifndef TDFT_REPORTS_GC_JAVACORE_HISTORY_H
#define TDFT_REPORTS_GC_JAVACORE_HISTORY_H

#include "reports/gc/history.h"

struct listed_refusal {
    struct gc_incidental refusal; /* its times are since midnight, UTC */
    struct heap heap;             /* after the global collection that came just before it */
};

typedef VECTOR(struct listed_refusal) listed_refusal_list;

/* NaN unless this line of the list is a failed allocation. */
double bytes_refused_in(const char *line);

/* The failed allocations that only the JVM's javacores have, each once and oldest first. */
listed_refusal_list refusals_only_in_javacores(struct section *section, const struct life *life,
                                               const struct gc_history *history);

#endif
