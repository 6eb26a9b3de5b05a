/* What in a javacore looks like a hang, judged by the whole series, and said in a sentence. */
#ifndef TDFT_REPORTS_WAITS_JAVA_SYMPTOMS_H
#define TDFT_REPORTS_WAITS_JAVA_SYMPTOMS_H

#include "reports/common/section.h"
#include "reports/waits/java_series.h"

/* Fewer threads in one place, at one moment, are a part of any server's day. */
enum {
    TELLING_CROWD = 5
};

/* Threads behind an owner, or threads that stay in one place of themselves. */
struct symptom {
    int importance; /* REMARK unless it is known to have lasted, and to be no wait for work */
    size_t threads;
    double cpus;                    /* that its culprits kept busy */
    const char *text;               /* it lives as long as the section */
    const char *headline;           /* null for a remark */
    const struct sighting *culprit; /* null only for an owner that the javacore lacks */
    const struct sighting *waiter;  /* for a lock of the culprit's; may be null */
};

typedef VECTOR(struct symptom) symptom_list;

/* Adds the chief ones of a javacore, and leaves the list with the worst first. */
void find_symptoms(symptom_list *symptoms, struct section *section,
                   const struct java_series *series, const struct java_dump *dump);

/* Whether `later` adds nothing to `earlier`, as when another javacore shows the same. */
bool adds_nothing_to(const struct symptom *later, const struct symptom *earlier);

#endif
