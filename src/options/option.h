/* An option string cut into options. */
#ifndef TDFT_OPTIONS_OPTION_H
#define TDFT_OPTIONS_OPTION_H

#include "options/syntax.h"

enum option_key {
    /* These select tracepoints, and are kept as rules for modules that load later. */
    OPTION_MINIMAL,
    OPTION_MAXIMAL,
    OPTION_COUNT,
    OPTION_PRINT,
    OPTION_IPRINT,
    OPTION_PLATFORM,
    OPTION_EXCEPTION,
    OPTION_EXTERNAL,
    OPTION_NONE,
    OPTION_TRIGGER,
    /* These can be changed at any time. */
    OPTION_SUSPEND,
    OPTION_RESUME,
    OPTION_SUSPEND_COUNT,
    OPTION_RESUME_COUNT,
    OPTION_SLEEP_TIME,
    OPTION_FATAL_ASSERT,
    OPTION_NO_FATAL_ASSERT,
    OPTION_WHAT,
    OPTION_HELP,
    OPTION_BUFFERS,
    OPTION_METHODS,
    OPTION_IGNORED,
    OPTION_JVM_ONLY,
    /* These are for start-up only. */
    OPTION_RING,
    OPTION_OUTPUT,
    OPTION_EXCEPTION_OUTPUT,
    OPTION_PROPERTIES,
    OPTION_TEXT_LIMIT,
    OPTION_CRASH,
    OPTION_UNKNOWN,
};

struct option {
    enum option_key key;
    struct slice text;
    struct slice name;
    struct slice value; /* without its outer braces */
};

/* Reads "name" or "name=value". */
struct option option_from_text(struct slice text);

/* Takes the next option of a string, which may be several -Xtrace: arguments. False at the end. */
bool option_next(struct slice *rest, struct option *option);

/* `previous` is the option before, whose list may have lost its braces. */
bool complain_unknown_option(struct complaint *complaint, const struct option *option,
                             const struct option *previous);

/* The bit of the active byte that a selecting option sets or clears; all bits for none. */
unsigned option_destination(enum option_key key);

#endif
