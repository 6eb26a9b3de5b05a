/* What in a javacore looks like a hang, judged by the whole series, and said in a sentence. */
#ifndef TDFT_REPORTS_WAITS_JAVA_SYMPTOMS_H
#define TDFT_REPORTS_WAITS_JAVA_SYMPTOMS_H

#include "reports/common/section.h"
#include "reports/waits/java_series.h"

/* A zeroed one is none. */
struct symptom {
    int importance;
    size_t threads;
    const char *text;               /* it lives as long as the section */
    const struct sighting *culprit; /* may be null */
    const struct sighting *waiter;  /* for a lock of the culprit's; may be null */
};

/* The worst of each kind: threads behind an owner, and threads that are stuck of themselves. */
struct symptom worst_blockage(struct section *section, const struct java_series *series,
                              const struct java_dump *dump);
struct symptom worst_standstill(struct section *section, const struct java_series *series,
                                const struct java_dump *dump);

bool is_worse(struct symptom a, struct symptom b);

#endif
