/* The calls open on each thread, from pairing Entry with Exit as events go by. */
#ifndef TDFT_ANALYSIS_STACKS_H
#define TDFT_ANALYSIS_STACKS_H

#include "base/calendar.h"
#include "reader/message.h"

enum {
    STACK_DEPTH_LIMIT = 2048
};

struct frame {
    const struct tracepoint *entry;
    const struct thread_name *writer;
    const char *name;  /* one pointer for each distinct name */
    size_t name_index; /* and one small number */
    int64_t start_ns;
    double children_ns;
    size_t depth;
    void *note; /* the observer's */
};

/* The time of a finished call that was not spent in its callees. */
static inline double frame_self_ns(const struct frame *frame, const struct event *exit)
{
    double self = (double)elapsed_ns(frame->start_ns, exit->time_ns) - frame->children_ns;
    return self > 0 ? self : 0;
}

struct span_observer {
    void *context;
    /* Either may be null, and so may `parent`. `exit` is null for a call that never finished. */
    void (*opened)(void *context, struct frame *frame, const struct frame *parent,
                   const struct event *entry);
    void (*closed)(void *context, const struct frame *frame, const struct event *exit);
};

struct stacks;

struct stacks *stacks_create(struct span_observer observer);
void stacks_destroy(struct stacks *stacks);

struct placement {
    size_t depth;
    enum {
        PLACED_INSTANT,
        PLACED_OPENING,
        PLACED_CLOSING
    } kind;
};

struct placement stacks_feed(struct stacks *stacks, const struct event *event);

/* Outermost first. Valid until the next event is fed. */
const struct frame *stacks_open_calls(const struct stacks *stacks, const struct thread *thread,
                                      size_t *count);

/* Reports every open call as unfinished. */
void stacks_unwind(struct stacks *stacks);

#endif
