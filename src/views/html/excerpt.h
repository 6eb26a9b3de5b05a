/* The events that go into a page: all if they fit, else the evidence and each thread's last. */
#ifndef TDFT_VIEWS_HTML_EXCERPT_H
#define TDFT_VIEWS_HTML_EXCERPT_H

#include "views/html/shapes.h"
#include "views/html/stacks.h"
#include "views/views.h"

/* What events have in common besides their message. It is a key, so it has no padding. */
struct event_kind {
    const struct tracepoint *tracepoint; /* null for a loss */
    const char *call;                    /* the name of the call that they open, or null */
    size_t placement;                    /* as struct placement has it */
};

struct excerpted_event {
    int64_t steady_ns;
    int64_t time_ns;
    const struct thread_name *writer;
    uint32_t kind;
    uint32_t shape;
    uint32_t stack; /* see number_stack */
    uint32_t depth; /* the calls that are open around it, without the one it opens or closes */
    uint32_t number_count;
    bool is_cited;
};

struct begun_call {
    const char *name;
    int64_t start_ns;
};

struct thread_excerpt {
    VECTOR(struct excerpted_event) events;
    number_list numbers;
    size_t strays;    /* its first events are these, kept from before the cut as evidence */
    uint64_t omitted; /* events */
    VECTOR(struct begun_call) open_at_cut; /* outermost first */
    uint64_t seen;
    bool is_after_whole_sample; /* so the events that name its callers add nothing */
    bool is_past_cut;
    bool is_wanted;
};

struct excerpt {
    VECTOR(struct thread_excerpt) threads; /* by the model's index */
    struct name_table kinds;               /* each has a struct event_kind as its record */
    struct name_table shapes;
    struct stack_dictionary stacks;
    struct calls *calls; /* owns their names */
};

struct excerpt_limits {
    size_t events;
    size_t threads;
    size_t memory; /* in bytes */
};

/* Reads the trace again. The document must have a trace and a scene. */
void excerpt_take(struct excerpt *excerpt, const struct document *document,
                  struct excerpt_limits limits);

size_t excerpt_event_count(const struct excerpt *excerpt);

/* Drops the oldest events of the busiest threads. The evidence stays, unless the limit is 0. */
void excerpt_shrink(struct excerpt *excerpt, size_t event_limit);

static inline const struct event_kind *kind_of(const struct excerpt *excerpt,
                                               const struct excerpted_event *event)
{
    return excerpt->kinds.all.items[event->kind]->record;
}

void excerpt_free(struct excerpt *excerpt);

#endif
