#include "reports/common/verdict.h"

const char *cause_name(enum cause cause)
{
    static const char *const names[] = {
        [CAUSE_UNKNOWN] = "unknown",
        [CAUSE_NONE] = "none",
        [CAUSE_REQUESTED] = "requested",
        [CAUSE_CRASH] = "crash",
        [CAUSE_ASSERTION] = "assertion",
        [CAUSE_HEAP_EXHAUSTED] = "heap-exhausted",
        [CAUSE_NATIVE_MEMORY_EXHAUSTED] = "native-memory-exhausted",
        [CAUSE_DEADLOCK] = "deadlock",
        [CAUSE_UNCAUGHT_EXCEPTION] = "uncaught-exception",
        [CAUSE_STARTUP_FAILURE] = "startup-failure",
    };
    return names[cause];
}

const char *certainty_name(enum certainty certainty)
{
    static const char *const names[] = {
        [CERTAINTY_NONE] = NULL, [CERTAINTY_LIKELY] = "likely", [CERTAINTY_SHOWN] = "shown"};
    return names[certainty];
}

void verdict_free(struct verdict *verdict)
{
    free(verdict->threads.items);
    free(verdict->involved.items);
    free(verdict->frames.items);
    free(verdict->stack_lines.items);
    free(verdict->next.items);
    free(verdict->evidence.items);
}
