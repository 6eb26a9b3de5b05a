/* Tells what a file is by its content, and gives it to the reader of its format. */
#ifndef TDFT_INTAKE_FORMATS_H
#define TDFT_INTAKE_FORMATS_H

#include "reader/trace.h"

enum {
    START_SIZE = 4096
};

enum file_kind {
    FILE_TRACE,
    FILE_CORE_TRACE,
    FILE_HCD_TRACE,
    FILE_JAVACORE,
    FILE_GC_LOG,
    FILE_METHOD_NAMES,
    FILE_DEFINITIONS,
    /* These hold others. */
    FILE_ARCHIVE,
    FILE_COMPRESSED,
    /* These are passed over. */
    FILE_CORE, /* once it is seen to hold no trace */
    FILE_HEAP_DUMP,
    FILE_FORMATTED_TRACE,
    FILE_HOTSPOT_LOG,
    FILE_FOREIGN_ARCHIVE,
    FILE_EMPTY,
    FILE_OTHER,
    FILE_KIND_COUNT
};

static inline bool is_readable(enum file_kind kind)
{
    return kind <= FILE_DEFINITIONS;
}

/* `start` is the first START_SIZE bytes, or all of them. */
enum file_kind kind_of_file(const char *name, struct slice start);
/* Such as "heap dump". An s makes it plural. */
const char *kind_name(enum file_kind kind);

/* The trace owns the input from now on. False, after saying why, if nothing can be read. */
bool add_by_kind(struct trace *trace, enum file_kind kind, struct input *input);

#endif
