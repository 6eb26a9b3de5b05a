/* The failures that OMR's port library traces. */
#ifndef TDFT_REPORTS_FAILURES_PORT_FAILURES_H
#define TDFT_REPORTS_FAILURES_PORT_FAILURES_H

#include "reports/common/groups.h"

enum port_role {
    PORT_OPEN,
    PORT_OPEN_FLAGS,
    PORT_OPEN_FOLDER,
    PORT_STAT,
    PORT_CLOSE,
    PORT_CLOSE_RESULT,
    PORT_WRITE_RESULT,
    PORT_LOCK,
    PORT_UNLOCK,
    PORT_FSTAT,
    PORT_FSTATFS,
    PORT_MAP,
    PORT_SYNC,
    PORT_ALLOCATE,
    PORT_ALLOCATE_LOW,
    PORT_REALLOCATE,
    PORT_RESERVE_LOW,
    PORT_GROW_LOW,
    PORT_RESERVE,
    PORT_RESERVE_INVALID,
    PORT_RESERVE_PAGE_SIZE,
    PORT_RESERVE_REFUSED,
    PORT_RESERVE_LARGE,
    PORT_ATTACH_LARGE,
    PORT_COMMIT,
    PORT_DECOMMIT,
    PORT_ADVISE,
    PORT_BIND,
    PORT_STAT_BEGINS,
    PORT_ROLE_COUNT
};

/* Where an event has the parts of a failure. Arguments count from 1; 0 is none. */
struct recipe {
    const char *operation;
    uint8_t subject;
    uint8_t error;
    uint8_t bytes;
    const char *fixed_error;
};

void count_by_recipe(struct groups *calls, const struct event *event, const struct recipe *recipe,
                     const struct value *values);

/* A zeroed one is empty. */
struct port_failures {
    VECTOR(struct port_thread) threads;
};

void port_feed(struct port_failures *port, struct groups *calls, const struct event *event,
               enum port_role role, const struct value *values);
void port_note_loss(struct port_failures *port, struct groups *calls, const struct event *loss);

/* Counts what was still waiting for a later event. */
void port_finish(struct port_failures *port, struct groups *calls);
void port_failures_free(struct port_failures *port);

#endif
