/* The calls open on each thread, from pairing Entry with Exit as events go by. */
#ifndef TDFT_ANALYSIS_CALLS_H
#define TDFT_ANALYSIS_CALLS_H

#include "base/calendar.h"
#include "model/message.h"
#include "reader/trace.h"

enum {
    /*
     * Entries whose exits are switched off pile up, so the calls open in all threads are limited.
     */
    OPEN_CALL_LIMIT = 1 << 20
};

struct call {
    const struct tracepoint *entry;
    const struct thread_name *writer;
    const char *name;      /* one pointer for each distinct name */
    size_t name_index;     /* and one small number */
    int64_t start_ns;      /* on the steady clock */
    int64_t start_time_ns; /* wall time */
    double children_ns;
    double recursion_ns; /* spent in finished calls of the same name within it */
    uint32_t namesake;   /* 1 + the depth of the nearest caller of the same name, or 0 */
    uint32_t nesting;    /* of a traced function, as in struct function_call; else 0 */
    size_t depth;
    void *note; /* the observer's */
};

static inline int64_t call_duration_ns(const struct call *call, const struct event *exit)
{
    return elapsed_ns(call->start_ns, exit->steady_ns);
}

/* A traced function whose Entry counts more calls around it than the events show. */
static inline bool call_lacks_callers(const struct call *call)
{
    return call->nesting > call->depth + 1;
}

/* The time of a finished call that was not spent in its callees. */
static inline double call_self_ns(const struct call *call, const struct event *exit)
{
    double self = (double)call_duration_ns(call, exit) - call->children_ns;
    return self > 0 ? self : 0;
}

/* What a finished call adds to the total of its name, in which no moment counts twice. */
static inline double call_added_ns(const struct call *call, const struct event *exit)
{
    double added = (double)call_duration_ns(call, exit) - call->recursion_ns;
    return added > 0 ? added : 0;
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

/* Null, or a sentence if OPEN_CALL_LIMIT made it give up on some calls. */
const char *calls_depth_warning(const struct calls *calls);
void calls_warn_if_too_deep(const struct calls *calls, struct trace *trace);

#endif
