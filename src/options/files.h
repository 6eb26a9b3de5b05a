/* The options that name files and sizes, which hold for a process's whole life. */
#ifndef TDFT_OPTIONS_FILES_H
#define TDFT_OPTIONS_FILES_H

#include "options/option.h"

#include <limits.h>

enum {
    DEFAULT_TEXT_LIMIT = 1024,
    HIGHEST_TEXT_LIMIT = 32000
};

struct file_option {
    char pattern[PATH_MAX]; /* empty if the option was not given */
    uint64_t size;          /* 0: the default, or no limit */
    uint32_t generations;
};

struct startup {
    struct file_option ring;
    struct file_option output;
    struct file_option exception_output;
    uint64_t buffer_size; /* 0 if not given */
    uint32_t text_limit;
    bool catches_crashes;
    bool is_output_deferred; /* by `tdftrace run`: the ring wraps, and is saved at the end */
};

bool parse_file_option(const struct option *option, struct file_option *file,
                       struct complaint *complaint);

/* Digits, then one of `units` (from "kmg", or "b" for none). */
bool parse_size(struct slice text, const char *units, uint64_t *size);

/* Fills in %p, %d and %t. */
void expand_file_pattern(struct sink *out, const char *pattern, uint32_t pid, int64_t time_ns);

#endif
