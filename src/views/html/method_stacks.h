/* A JVM's sample is a run of events, named only later. This gives the first of them the stack. */
#ifndef TDFT_VIEWS_HTML_METHOD_STACKS_H
#define TDFT_VIEWS_HTML_METHOD_STACKS_H

#include "analysis/samples.h"
#include "views/html/stacks.h"

struct sampled_event {
    size_t thread;
    size_t place; /* among the events that its thread has kept */
    uint32_t stack;
};

struct sample_start {
    bool is_open;
    size_t place;
};

struct method_stacks {
    struct samples samples;
    VECTOR(struct sample_start) starts; /* by thread */
    struct name_table unsettled;        /* each is an array of names' addresses */
    VECTOR(struct sampled_event) events;
    size_t *held;
};

#define NOT_KEPT SIZE_MAX

/* It must stay where it is. `held` grows by the memory taken. */
void method_stacks_start(struct method_stacks *stacks, size_t *held);

/* `place` is that of struct sampled_event, or NOT_KEPT. */
void method_stacks_feed(struct method_stacks *stacks, const struct event *event, size_t place);

/* After this, each of `events` has its stack as number_stack would give it. */
void method_stacks_finish(struct method_stacks *stacks, struct stack_dictionary *dictionary);
void method_stacks_free(struct method_stacks *stacks);

#endif
