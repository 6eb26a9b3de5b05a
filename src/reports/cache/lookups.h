/* Classes and compiled methods that were looked for in the shared cache, or stored in it. */
#ifndef TDFT_REPORTS_CACHE_LOOKUPS_H
#define TDFT_REPORTS_CACHE_LOOKUPS_H

#include "reports/common/groups.h"
#include "reports/common/report.h"

enum lookup_role {
    CLASS_FOUND,
    CLASS_MISSED,
    CLASS_DECLINED,
    /* The next four are on by default. They show all hits, but only some misses. */
    CLASS_SUPPLIED,
    CLASS_NOT_SUPPLIED,
    CLASS_IN_DOUBT,
    CLASS_TIME_IN_DOUBT,
    CLASS_STORED,
    CLASS_REFUSED,
    ITEM_STALE,
    CACHE_IS_NEW,
    AOT_FOUND,
    AOT_MISSED,
    AOT_DECLINED,
    AOT_STORED,
    AOT_NOT_STORED,
    LOOKUP_ROLE_COUNT
};

/* A zeroed one is empty. */
struct lookups {
    double counts[LOOKUP_ROLE_COUNT];
    unsigned doubts[LOOKUP_ROLE_COUNT];
    bool is_partial; /* the trace lacks some of its history */
    double seen_misses;
    double methods_without_room;
    struct groups misses;            /* class */
    struct groups misses_by_default; /* class; the amount is its misses */
    VECTOR(struct group *) in_doubt; /* by thread: a miss that may yet turn out to be a hit */
};

void lookups_feed(struct lookups *lookups, const struct event *event, enum lookup_role role,
                  const struct value *values);
void lookups_note_loss(struct lookups *lookups, const struct event *loss);

/* After the last event, and before the totals. */
void lookups_ask_coverage(struct lookups *lookups, const struct watch *watches,
                          const struct coverage *coverage);

/* The class that makes up most of the misses, by being missed many times; else null. */
const struct group *class_missed_again(const struct lookups *lookups, size_t jvm_count);

void add_lookup_totals(const struct lookups *lookups, struct section *section);
void add_missed_classes(const struct lookups *lookups, struct section *section);

void lookups_free(struct lookups *lookups);

#endif
