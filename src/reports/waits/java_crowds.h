/* Places where threads wait in one javacore after another, though not always the same threads. */
#ifndef TDFT_REPORTS_WAITS_JAVA_CROWDS_H
#define TDFT_REPORTS_WAITS_JAVA_CROWDS_H

#include "reports/waits/java_series.h"

struct crowd {
    size_t javacores; /* in a row */
    int64_t length_ns;
    size_t fewest; /* threads in one of them */
    size_t most;
    bool owner_changed;
};

/* Each follows a crowd back and forth from one member, for as long as it has `least` threads. */
struct crowd crowd_at_site(const struct java_series *series, const struct sighting *member,
                           size_t least);
struct crowd crowd_at_lock(const struct java_series *series, const struct sighting *member,
                           size_t least);

bool crowd_has_lasted(const struct java_series *series, struct crowd crowd);
/* By purpose, kind of activity and method. Both must have a Java stack. */
int compare_sites(const struct sighting *a, const struct sighting *b);

#endif
