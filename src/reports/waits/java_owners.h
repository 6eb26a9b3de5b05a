/* Who holds up whom in one javacore: chains of threads that wait for locks, and their heads. */
#ifndef TDFT_REPORTS_WAITS_JAVA_OWNERS_H
#define TDFT_REPORTS_WAITS_JAVA_OWNERS_H

#include "reports/waits/java_series.h"

/* An owner that waits for no other, or one member of a cycle. */
struct owner {
    const struct sighting *sighting; /* null if it has ended, or the file lacks it */
    const struct sighting *waiter; /* of those that wait for it directly, the longest motionless */
    size_t blocked;                /* through chains too */
    size_t blocked_directly;
    size_t motionless; /* of all that it blocks */
    bool is_in_cycle;
};

typedef VECTOR(struct owner) owner_list;

/* Those that block the most come first. The caller frees the items. */
owner_list find_owners(const struct java_dump *dump);
int by_threads_blocked(const void *left, const void *right);

/* Null if the javacore does not say. */
const char *owner_name(const struct owner *owner);

#endif
