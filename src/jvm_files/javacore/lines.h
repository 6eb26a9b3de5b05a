/* The lines of a text file, read in pieces, however it was saved. */
#ifndef TDFT_JVM_FILES_JAVACORE_LINES_H
#define TDFT_JVM_FILES_JAVACORE_LINES_H

#include "input/input.h"

enum {
    LINE_LIMIT = 64 * 1024, /* the rest of a longer line is passed over */
    LINE_PIECE_SIZE = 64 * 1024
};

struct lines {
    struct input *input;
    size_t number; /* of the last line given, from 1 */
    bool is_whole; /* the last line given had its ending */
    char ending;
    const char *encoding; /* null unless it has to be converted */
    uint64_t offset;
    struct slice unread; /* in one of the next two */
    char stored[LINE_PIECE_SIZE];
    char converted[LINE_PIECE_SIZE];
    char line[LINE_LIMIT];
};

/* Whether `is_wanted` holds for any line in the first bytes of a text. */
bool has_early_line(struct slice start, bool (*is_wanted)(struct slice line));

/* The caller frees it. */
struct lines *lines_open(struct input *input);
/*
 * False at the end. The line has no blanks or byte order mark around it, and lasts until the next.
 */
bool lines_next(struct lines *lines, struct slice *line);

#endif
