/* Follows one thread from a failed allocation to the OutOfMemoryError that the JVM makes of it. */
#ifndef TDFT_REPORTS_VERDICT_MEMORY_ERROR_H
#define TDFT_REPORTS_VERDICT_MEMORY_ERROR_H

#include "reports/verdict/clues.h"

/* The JVM adds these to the exception's number. */
enum {
    ERROR_FOR_THREAD = 0x1000000,
    ERROR_FOR_NATIVE_MEMORY = 0x2000000
};

enum error_part {
    PART_FORCED,     /* collecting took too much time */
    PART_TOO_BIG,    /* for any heap */
    PART_ALLOCATION, /* in the heap */
    PART_NO_THREAD,
    PART_NO_LOW_MEMORY,
    PART_NO_MEMORY,
    PART_FOR_CLASS,
    PART_MESSAGE,
    PART_RAISED,
    PART_COUNT
};

/* A thread's latest. A zeroed one is none. */
struct memory_error {
    enum {
        ERROR_ABSENT,
        ERROR_FAILING,  /* an allocation has failed */
        ERROR_BUILDING, /* the error's object is being made, which can fail too */
        ERROR_THROWN,
    } state;
    struct trail_point last;
    struct clue parts[PART_COUNT];
    VECTOR(char) frames; /* innermost first, each with a NUL */
    bool lacks_inner_frames;
};

/* Whether the event creates an OutOfMemoryError. */
bool raises_memory_error(enum role role, const struct arguments *arguments);

/* What the thread did before, which a new error takes its reasons from. */
struct error_context {
    const struct clue *latest;           /* by role */
    const struct clue *reserved_failure; /* the latest in the exception buffer, of any thread */
};

void memory_error_feed(struct memory_error *error, const struct error_context *context,
                       const struct event *event, enum role role, struct trail_point at,
                       const struct arguments *arguments);
void memory_error_free(struct memory_error *error);

#endif
