/* What happened in one incident, and how we know. All of it lives as long as its section. */
#ifndef TDFT_REPORTS_COMMON_VERDICT_H
#define TDFT_REPORTS_COMMON_VERDICT_H

#include "analysis/incidents.h"

enum cause {
    CAUSE_UNKNOWN,
    CAUSE_NONE,
    CAUSE_REQUESTED,
    CAUSE_CRASH,
    CAUSE_ASSERTION,
    CAUSE_HEAP_EXHAUSTED,
    CAUSE_NATIVE_MEMORY_EXHAUSTED,
    CAUSE_DEADLOCK,
    CAUSE_UNCAUGHT_EXCEPTION,
    CAUSE_STARTUP_FAILURE,
};

enum certainty {
    CERTAINTY_NONE, /* the cause is unknown */
    CERTAINTY_LIKELY,
    CERTAINTY_SHOWN,
};

/* An event, or a line of a text file. */
struct evidence {
    const char *file;
    int64_t time_ns; /* wall time; only if `line` is 0 */
    size_t line;
    const char *text;
};

typedef VECTOR(const char *) text_list;

/* Which moment of an incident its verdict gives. */
enum moment {
    MOMENT_OF_INCIDENT, /* the dump, or the end of the trace or log */
    MOMENT_OF_FIRST_DUMP,
    MOMENT_IN_DUMP_NAME, /* the start of the dumps too, but only to the second */
    MOMENT_OF_FAULT,
};

/* What is not known is null. */
struct verdict {
    const struct incident *incident;
    enum cause cause;
    enum certainty certainty;
    enum moment moment;
    int64_t time_ns; /* only if the incident has a time, and on the same clock */
    const struct verdict *recurrence_of; /* the first with the same fault in its JVM */
    const char *thread;                  /* its id, as it is shown */
    const char *thread_name;
    const char *signal;   /* such as "SIGSEGV" */
    const char *headline; /* a few words for the table of incidents */
    const char *text;     /* one or two sentences; for `likely`, with what would settle it */
    text_list threads;
    VECTOR(const struct thread *) involved; /* those of them that a trace has, by identity */
    text_list frames;                       /* innermost first */
    text_list stack_lines; /* the frames as people see them, where that is more than their names */
    size_t library_lines;  /* how many of those come before the first of the program's own */
    bool lacks_inner_frames;
    bool has_runner;     /* samples show a thread computing at the end */
    size_t suspect_rank; /* from 1, for one of several processes that may hang; else 0 */
    text_list next;      /* what to do or collect */
    VECTOR(struct evidence) evidence;
};

/* As JSON has them. The second is null for CERTAINTY_NONE. */
const char *cause_name(enum cause cause);
const char *certainty_name(enum certainty certainty);

static inline bool cause_is_fault(enum cause cause)
{
    return cause != CAUSE_UNKNOWN && cause != CAUSE_NONE && cause != CAUSE_REQUESTED;
}

/* A build or a server has hundreds of processes that simply ended, many of them by _exit. */
static inline bool verdict_is_routine(const struct verdict *verdict)
{
    return !verdict->incident->life->is_jvm && !cause_is_fault(verdict->cause) &&
           !verdict->signal && !verdict->suspect_rank;
}

static inline const text_list *shown_stack(const struct verdict *verdict)
{
    return verdict->stack_lines.count > 0 ? &verdict->stack_lines : &verdict->frames;
}

void verdict_free(struct verdict *verdict);

#endif
