/* The calls open on each thread, from pairing Entry with Exit as events go by. */
#ifndef TDFT_ANALYSIS_CALLS_H
#define TDFT_ANALYSIS_CALLS_H

#include "base/calendar.h"
#include "model/message.h"

enum {
    CALL_DEPTH_LIMIT = 2048
};

struct call {
    const struct tracepoint *entry;
    const struct thread_name *writer;
    const char *name;      /* one pointer for each distinct name */
    size_t name_index;     /* and one small number */
    int64_t start_ns;      /* on the steady clock */
    int64_t start_time_ns; /* wall time */
    double children_ns;
    size_t depth;
    void *note; /* the observer's */
};

static inline int64_t call_duration_ns(const struct call *call, const struct event *exit)
{
    return elapsed_ns(call->start_ns, exit->steady_ns);
}

/* The time of a finished call that was not spent in its callees. */
static inline double call_self_ns(const struct call *call, const struct event *exit)
{
    double self = (double)call_duration_ns(call, exit) - call->children_ns;
    return self > 0 ? self : 0;
}

struct call_observer {
    void *context;
    /* Either may be null, and so may `parent`. `exit` is null for a call that never finished. */
    void (*opened)(void *context, struct call *call, const struct call *parent,
                   const struct event *entry);
    void (*closed)(void *context, const struct call *call, const struct event *exit);
};

struct calls;

struct calls *calls_create(struct call_observer observer);
void calls_destroy(struct calls *calls);

struct placement {
    size_t depth;
    enum {
        PLACED_INSTANT,
        PLACED_OPENING,
        PLACED_CLOSING
    } kind;
};

struct placement calls_feed(struct calls *calls, const struct event *event);

/* Outermost first. Valid until the next event is fed. */
const struct call *calls_still_open(const struct calls *calls, const struct thread *thread,
                                    size_t *count);

typedef VECTOR(uint32_t) id_list;

/* The tracepoints of its component that can close an Entry. Valid until the next call here. */
const id_list *calls_exits_of(struct calls *calls, const struct tracepoint *entry);

/* Reports every open call as unfinished. */
void calls_unwind(struct calls *calls);

#endif
