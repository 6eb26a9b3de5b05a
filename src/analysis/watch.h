/* Tracepoints picked out by component and id, with a check that their arguments are as expected. */
#ifndef TDFT_ANALYSIS_WATCH_H
#define TDFT_ANALYSIS_WATCH_H

#include "model/message.h"

enum {
    ANY_ID = UINT16_MAX
};

/* A table of these ends with a null component. */
struct watch {
    const char *component;
    uint16_t id;
    int role; /* the user's */
    /* A letter for each leading argument: n a number or an address, s a string, . anything. */
    const char *expects;
};

/* Null if the table does not name it, or it has no definition. */
const struct watch *find_watch(const struct watch *watches, const struct tracepoint *tracepoint);

bool watch_fits(const struct watch *watch, const struct tracepoint *tracepoint);

#endif
