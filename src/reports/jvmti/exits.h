/* What an Exit of j9jvmti or omrti ends, and the error that it gives. */
#ifndef TDFT_REPORTS_JVMTI_EXITS_H
#define TDFT_REPORTS_JVMTI_EXITS_H

#include "reports/common/groups.h"

enum exit_kind {
    EXIT_NOT_LOOKED_AT,
    EXIT_OF_OTHER, /* no Exit, or one of the loader, whose results are no error codes */
    EXIT_OF_FUNCTION,
    EXIT_OF_OMR_FUNCTION,
    EXIT_OF_HOOK
};

struct exit_meaning {
    enum exit_kind kind;
    char function[80];
    const char *fixed_error; /* of an Exit that serves one error; its arguments are no code */
    bool has_code;
};

struct exit_meaning meaning_of_exit(const struct tracepoint *tracepoint);

enum exit_outcome {
    EXIT_SUCCEEDED,
    EXIT_FAILED,
    EXIT_UNREADABLE
};

/* For a function's Exit. `error` is set if it failed. */
enum exit_outcome outcome_of_exit(const struct exit_meaning *meaning, const struct event *exit,
                                  struct short_text *error);

#endif
