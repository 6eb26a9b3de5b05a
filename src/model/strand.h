/*
 * A strand is a run of events in their own order: one thread's, as a rule. It is what a decoder
 * gives to the merge. It comes in parts that can be read apart, which is how a cursor seeks.
 */
#ifndef TDFT_MODEL_STRAND_H
#define TDFT_MODEL_STRAND_H

#include "model/model.h"

struct strand {
    const struct strand_type *type;
    struct process *process;
    size_t part_count;
    bool is_shared; /* by several threads */
};

/* No event of a part lies outside these. They are empty if it has no event. */
struct part_times {
    struct period steady;
    struct period wall;
};

enum {
    PAYLOAD_SLACK = 64 /* bytes that can be read after each payload that a strand gives */
};

struct strand_type {
    struct part_times (*times)(const struct strand *strand, size_t part);
    /* A reader of the parts from `first` up to, but without, `end`. */
    void *(*open)(struct strand *strand, size_t first, size_t end);
    bool (*next)(void *reader, struct event *event);
    /*
     * Up to `room` more of the events that `next` would give, after it has given one that is no
     * loss. It stops at anything that would need reading or would add to the model, so the payloads
     * of them all stay valid until `next` is called.
     */
    size_t (*more)(void *reader, struct event *events, size_t room);
    void (*close)(void *reader);
};

#endif
