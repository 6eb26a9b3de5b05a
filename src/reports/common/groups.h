/* Tallies under a key of up to three texts. */
#ifndef TDFT_REPORTS_COMMON_GROUPS_H
#define TDFT_REPORTS_COMMON_GROUPS_H

#include "analysis/durations.h"
#include "model/message.h"
#include "model/names.h"

struct group {
    const char *parts[3];
    const struct tracepoint *source; /* the user's to set */
    size_t index;
    uint64_t count;
    double amount;
    struct durations durations;
};

/* A zeroed one is empty. */
struct groups {
    struct name_table table;
};

/* Counts one more, and adds to its amount. Null parts count as empty. */
struct group *group_add(struct groups *groups, const char *first, const char *second,
                        const char *third, double amount);

/* Counts one more, and adds a duration. */
struct group *group_time(struct groups *groups, const char *first, const char *second, int64_t ns);

/* In order of first use; null past the last. */
const struct group *group_at(const struct groups *groups, size_t index);

void groups_free(struct groups *groups);

/* A traced string with a NUL, cut to a length that suits a table. */
struct short_text {
    char text[256];
};

struct short_text shortened(struct slice text);
struct short_text short_message_of(const struct event *event);

#endif
