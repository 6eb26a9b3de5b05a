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
    uint64_t offset;
    struct slice unread; /* in `piece` */
    char piece[LINE_PIECE_SIZE];
    char line[LINE_LIMIT];
};

/* The caller frees it. */
struct lines *lines_open(struct input *input);
/* False at the end. The line has no blanks or byte order mark around it, and lasts until the next.
 */
bool lines_next(struct lines *lines, struct slice *line);

#endif
