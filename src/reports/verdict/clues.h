/* The events of a JVM's trace that bear on a verdict. */
#ifndef TDFT_REPORTS_VERDICT_CLUES_H
#define TDFT_REPORTS_VERDICT_CLUES_H

#include "analysis/watch.h"
#include "model/kept_event.h"

enum role {
    ROLE_NONE,
    ROLE_DUMP_BEGINS,
    ROLE_DUMP_ENDS,
    ROLE_ASSERTION,
    /* Crashes. */
    ROLE_SIGNAL_RECEIVED,
    ROLE_SIGNAL_PASSED_ON,
    ROLE_COMPILER_CRASH,
    ROLE_GUARD_ENTERED,
    ROLE_GUARD_LEFT,
    ROLE_THREAD_ATTACHED,
    /* The heap. */
    ROLE_EXCESSIVE_GC,
    ROLE_FAILURE_FORCED,
    ROLE_ARRAY_TOO_BIG,
    ROLE_ALLOCATION_FAILED,
    ROLE_FRAME,
    /* Native memory. */
    ROLE_NO_THREAD,
    ROLE_NO_LOW_MEMORY,
    ROLE_NO_MEMORY,
    ROLE_NO_ROOM_FOR_CLASS,
    ROLE_SYSTEM_GC_ENDS,
    /* Exceptions. */
    ROLE_EXCEPTION,
    ROLE_EXCEPTION_WITH_TEXT,
    ROLE_EXCEPTION_BUILT,
    ROLE_STACK_WALK,
    ROLE_UNCAUGHT,
    /* Starting and ending. */
    ROLE_CLASS_LOOKED_UP,
    ROLE_AGENT_NOT_OPENED,
    ROLE_AGENT_NOT_FOUND,
    ROLE_AGENT_REFUSED,
    ROLE_AGENT_RESULT,
    ROLE_CACHE_FOLDER,
    ROLE_CACHE_FOLDER_FAILED,
    ROLE_CACHE_ERROR,
    ROLE_CACHE_FAILED,
    ROLE_CACHE_NO_OBSTACLE,
    ROLE_EXIT,
    ROLE_WINDING_UP,
    ROLE_THREAD_ENDED,
    ROLE_FILE_NOT_OPENED,
    ROLE_COUNT
};

/* Null if the tracepoint is none of them, or its definition has another shape. */
const struct watch *clue_watch_of(const struct tracepoint *tracepoint);

/* A moment of one thread. A zeroed one is none. */
struct trail_point {
    uint64_t place; /* counts the thread's events from 1 */
    int64_t time_ns;
};

/* A zeroed one is absent. */
struct clue {
    struct trail_point at;
    struct kept_event kept;
};

static inline bool is_there(const struct clue *clue)
{
    return clue->at.place != 0;
}

static inline void set_clue(struct clue *clue, const struct event *event, struct trail_point at)
{
    clue->at = at;
    keep_event(&clue->kept, event);
}

/* Whether `to` follows `from` within so many events and so much time. */
static inline bool is_within(struct trail_point from, struct trail_point to, uint64_t events,
                             int64_t ns)
{
    return from.place != 0 && from.place <= to.place && to.place - from.place <= events &&
           elapsed_ns(from.time_ns, to.time_ns) <= ns;
}

/* False for an event of a minimal trace. The next two then give 0 and an empty text. */
bool clue_has_arguments(const struct clue *clue);
int64_t clue_number(const struct clue *clue, size_t argument);
struct slice clue_text(const struct clue *clue, size_t argument);

struct assertion {
    struct slice file;
    uint32_t line;
    struct slice condition;
};

/* Whether the event's bytes are a source file, a line and a condition. It needs no definition. */
bool read_assertion(const struct event *event, struct assertion *assertion);

#endif
