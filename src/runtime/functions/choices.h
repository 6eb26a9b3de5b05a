/* Which functions are traced. Each is looked up by name once, and then found by its address. */
#ifndef TDFT_RUNTIME_FUNCTIONS_CHOICES_H
#define TDFT_RUNTIME_FUNCTIONS_CHOICES_H

#include "runtime/ring/recorder.h"

/* A word of the table is an address, then these flags, and in its low byte the epoch. */
enum {
    CHOICE_MAY_UNLOAD = 1 << 8,
    /* It has been chosen at some time, so its calls are followed lest their returns be confused. */
    CHOICE_FOLLOWED = 1 << 9,
    CHOICE_RECORDED = 1 << 10,
    CHOICE_ADDRESS_SHIFT = 16,
    CHOICE_COUNT = 1 << 17
};

TDFT_LOCAL extern uint64_t choices[CHOICE_COUNT];

/* Neighbours in the code are neighbours here, so few pages are touched. */
static inline size_t home_of_choice(uintptr_t function)
{
    return function / 16 % CHOICE_COUNT;
}

static inline uint8_t current_epoch(void)
{
    return LOAD_RELAXED(*LOAD_RELAXED(methods_epoch));
}

/* The flags, if the first place to look has a current answer. Else more than any flags. */
static inline uint64_t choice_at_a_glance(uintptr_t function)
{
    uint64_t word = LOAD_ACQUIRE(choices[home_of_choice(function)]);
    return word ^ ((uint64_t)function << CHOICE_ADDRESS_SHIFT | current_epoch());
}

/* True if the first place to look says that it has never been followed. */
static inline bool is_passed_over(uintptr_t function)
{
    uint64_t word = LOAD_RELAXED(choices[home_of_choice(function)]);
    return (word ^ (uint64_t)function << CHOICE_ADDRESS_SHIFT) < CHOICE_FOLLOWED;
}

struct choice {
    unsigned flags;
    uint32_t clauses; /* a bit for each trigger whose pattern matches */
};

/* It keeps errno, and is safe in a signal handler. */
struct choice choice_for(uintptr_t function);

/* False only if no call of it can be on a thread's list. */
bool may_be_followed(uintptr_t function);

/* Under the recorder's lock. */
void warn_about_unused_methods(bool has_instrumented_code);

#endif
