/* The 13 tracepoint types, numbered as in .dat files. */
#ifndef TDFT_TEMPLATE_TYPES_H
#define TDFT_TEMPLATE_TYPES_H

#include <stdbool.h>

enum tracepoint_type {
    TYPE_EVENT,
    TYPE_EXCEPTION,
    TYPE_ENTRY,
    TYPE_ENTRY_EXCEPTION,
    TYPE_EXIT,
    TYPE_EXIT_EXCEPTION,
    TYPE_MEM,
    TYPE_MEM_EXCEPTION,
    TYPE_DEBUG,
    TYPE_DEBUG_EXCEPTION,
    TYPE_PERF,
    TYPE_PERF_EXCEPTION,
    TYPE_ASSERT,
    TYPE_COUNT,
};

/* OMR's module ABI has 14 bits for an id. */
enum {
    TRACEPOINT_LIMIT = 16384
};

#define ASSERTION_FORMAT "** ASSERTION FAILED ** at %s:%d: %s"

/* The keyword without "Trace". */
const char *type_name(unsigned type);

/* The group that every tracepoint of the type is in. */
const char *type_group(unsigned type);

static inline bool type_is_entry(unsigned type)
{
    return type == TYPE_ENTRY || type == TYPE_ENTRY_EXCEPTION;
}

static inline bool type_is_exit(unsigned type)
{
    return type == TYPE_EXIT || type == TYPE_EXIT_EXCEPTION;
}

static inline bool type_is_exceptional(unsigned type)
{
    return type % 2 == 1 || type == TYPE_ASSERT;
}

/* The two characters that .dat files put before a template. */
const char *type_marker(unsigned type);

#endif
