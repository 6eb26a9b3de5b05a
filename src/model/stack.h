/* An event's stack: its code arguments in order, or what a trigger has added. */
#ifndef TDFT_MODEL_STACK_H
#define TDFT_MODEL_STACK_H

#include "model/message.h"
#include "model/places.h"

struct frame {
    struct source_frame source;
    const struct code_place *place;
};

/* Goes through the frames, innermost first. Several threads may each have one. */
struct stack_walk {
    const struct process *process;
    int64_t stored_ns; /* of the words */
    int64_t event_ns;
    const struct tracepoint *tracepoint;
    const struct arguments *arguments; /* null if there is no event */
    size_t next_argument;
    struct slice words;    /* the return addresses that are still to come */
    bool starts_with_pc;   /* the first of them is an instruction's own address instead */
    bool may_be_in_writer; /* no frame of the program's own has come yet */
    const struct code_place *place;
    size_t next_inlined;
};

/* Tells without decoding that most events have none. */
static inline bool event_may_have_stack(const struct event *event)
{
    return event->tracepoint && (event->tracepoint->has_code || event->stack_number);
}

/* `arguments` are from event_decode. */
bool event_has_stack(const struct event *event, const struct arguments *arguments);
/* False, and the walk is empty, if the event has no stack. */
bool stack_walk_start(struct stack_walk *walk, const struct event *event,
                      const struct arguments *arguments);
/* The same for a stack that a ledger refers to. */
bool stack_walk_stored(struct stack_walk *walk, const struct process *process, uint32_t number);
/* For return addresses that a ledger holds itself. Its times are stored ones too. */
void stack_walk_words(struct stack_walk *walk, const struct process *process,
                      struct stored_stack stack);
bool stack_walk_next(struct stack_walk *walk, struct frame *frame);

/* The innermost frame at a place. */
struct frame frame_at(const struct code_place *place);
/* The function, or else object+0xOFFSET, or else the address. */
void put_frame_name(struct sink *out, const struct frame *frame);
/* The same, and the line after it in brackets where that is known. */
void put_frame(struct sink *out, const struct frame *frame);
/* The same, with a longer name cut to `longest_name` bytes and "...". */
void put_short_frame(struct sink *out, const struct frame *frame, size_t longest_name);

#endif
