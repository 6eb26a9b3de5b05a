/* Messages about definition files, in the style of a compiler. */
#ifndef TDFT_DEFS_DIAGNOSTICS_H
#define TDFT_DEFS_DIAGNOSTICS_H

#include "base/memory.h"

#include <stdio.h>

enum severity {
    SEVERITY_WARNING,
    SEVERITY_ERROR
};

struct diagnostics {
    FILE *stream; /* null: only count */
    bool hide_warnings;
    const char *disabled_rules; /* separated by commas */
    size_t errors;
    size_t warnings;
};

struct location {
    const char *path;
    size_t line_number; /* 0: the file as a whole */
    struct slice line;
    const char *at; /* within `line`; null for no caret */
};

/* `rule` is the name by which a user can turn the message off; null if that is not possible. */
void diagnose(struct diagnostics *diagnostics, enum severity severity, const char *rule,
              struct location location, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

#endif
