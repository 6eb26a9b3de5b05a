/* The reasons why an event that happened may not be in a trace. A set of them is a mask. */
#ifndef TDFT_ANALYSIS_DOUBTS_H
#define TDFT_ANALYSIS_DOUBTS_H
#include "base/sink.h"

enum doubt {
    /* Was it on? */
    DOUBT_OBSOLETE = 1 << 0,
    DOUBT_COMPILED_OUT = 1 << 1,
    DOUBT_NOT_LOADED = 1 << 2,
    DOUBT_NOT_PROBED = 1 << 3,
    DOUBT_OFF = 1 << 4,
    DOUBT_PROBABLY_OFF = 1 << 5,   /* the trace does not hold enough to be sure */
    DOUBT_UNSELECTED = 1 << 6,     /* by the reader's own filter */
    DOUBT_SWITCHED = 1 << 7,       /* on for part of the period */
    DOUBT_OFF_AT_STARTUP = 1 << 8, /* level 2, in a JVM that was given no -Xtrace option */
    DOUBT_SUSPENDED = 1 << 9,
    /* Was it kept? */
    DOUBT_OVERWRITTEN = 1 << 10,
    DOUBT_ENDED_THREADS = 1 << 11,
    DOUBT_FILTERED = 1 << 12, /* when the file was exported */
    DOUBT_NARROWED = 1 << 13, /* to some threads or times, by the reader's own filter */
    /* Is it whole? */
    DOUBT_LOST = 1 << 14,
    DOUBT_DAMAGED = 1 << 15,
    DOUBT_ENDS_EARLY = 1 << 16,
    DOUBT_NO_ARGUMENTS = 1 << 17,

    DOUBTS_NEVER_ON = DOUBT_SWITCHED - 1,
    DOUBTS_NOT_ALWAYS_ON = DOUBTS_NEVER_ON | DOUBT_SWITCHED | DOUBT_OFF_AT_STARTUP,
    DOUBTS_OF_COUNT = DOUBT_NO_ARGUMENTS - 1 /* all that make a count too low */
};

/* As clauses about some events, such as "they were off, and older history was overwritten". */
void put_doubts(struct sink *out, unsigned doubts);

#endif
