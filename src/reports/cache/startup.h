/* Whether each shared cache started, and if not, why. */
#ifndef TDFT_REPORTS_CACHE_STARTUP_H
#define TDFT_REPORTS_CACHE_STARTUP_H

#include "reports/common/groups.h"
#include "reports/common/report.h"

enum startup_role {
    STARTING,
    STARTED,
    START_FAILED,
    GOING_ON_WITHOUT,
    LAYER_STARTING,
    LAYER_RESULT,
    LAYER_FAILED,
    MAKING_DIRECTORY,
    DIRECTORY_NOT_MADE,
    FILE_ERROR,
    STARTUP_ROLE_COUNT
};

/* A zeroed one is empty. */
struct cache_startups {
    struct groups outcomes; /* name, verdict, reason; the amount is the failures not survived */
    VECTOR(struct cache_attempt) threads;
};

void startups_feed(struct cache_startups *startups, const struct event *event,
                   enum startup_role role, const struct value *values);
void startups_note_loss(struct cache_startups *startups, const struct event *loss);
void add_startups(const struct cache_startups *startups, struct section *section);
void startups_free(struct cache_startups *startups);

#endif
