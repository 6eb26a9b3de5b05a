/* Reads one file of a verbose GC log, as far as it goes. */
#ifndef TDFT_JVM_FILES_VERBOSEGC_READING_H
#define TDFT_JVM_FILES_VERBOSEGC_READING_H

#include "input/input.h"
#include "model/model.h"

enum {
    GC_LOG_SIGN_LIMIT = 64 /* no sign is longer */
};

/* Whether it holds a tag that only a verbose GC log has. */
bool has_gc_log_sign(struct slice text);
/* `start` is the first few kilobytes of the input. */
bool is_gc_log(const struct input *input, struct slice start);
/* Adds it to the model. False, after saying why, if nothing can be read. */
bool read_gc_log(struct model *model, struct input *input);

#endif
