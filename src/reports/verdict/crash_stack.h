/* The stack in a native program's crash record, and what can be told from it. */
#ifndef TDFT_REPORTS_VERDICT_CRASH_STACK_H
#define TDFT_REPORTS_VERDICT_CRASH_STACK_H

#include "model/crash_record.h"
#include "reports/verdict/inquiry.h"

struct crash_frame {
    const char *name;
    const char *shown; /* with its line, or else its object */
    bool has_object;
    bool is_in_libc;
    bool is_in_runtime;
    bool is_own; /* in neither a system library nor the standard library's templates */
};

/* Without the probes' frames, and those of the handler that stands in front of the program's. */
struct crash_stack {
    VECTOR(struct crash_frame) frames;
    size_t inner_count;
    uint64_t left_out; /* after the inner ones */
};

/* The caller frees `frames.items`. */
struct crash_stack read_crash_stack(const struct inquiry *inquiry,
                                    const struct crash_ledger *record, bool is_later);

/* The innermost that has one of the names, which end with null, or else null. */
const struct crash_frame *find_crash_frame(const struct crash_stack *stack,
                                           const char *const *names);

/*
 * Such as " in parse (a.c:3)", or empty: past the libraries' frames that only carry an abort out.
 */
const char *own_place(const struct inquiry *inquiry, const struct crash_stack *stack);
/* Such as "in parse (a.c:3)", or "in strlen (libc.so.6), called from parse (a.c:3)". */
const char *place_of_crash(const struct inquiry *inquiry, const struct crash_stack *stack);
/* The same, but it passes over our runtime, whose frames only happened to be the last straw. */
const char *place_of_overflow(const struct inquiry *inquiry, const struct crash_stack *stack);
/* Such as "a recursion of a and b, entered from main (a.c:9)". Null if there is none. */
const char *recursion_in(const struct inquiry *inquiry, const struct crash_stack *stack);

/* Gives the verdict its frames, and their lines with repeats folded. */
void show_crash_stack(const struct inquiry *inquiry, const struct crash_stack *stack);

#endif
