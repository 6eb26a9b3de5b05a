/* Reads a javacore, as far as it goes. */
#ifndef TDFT_JVM_FILES_JAVACORE_READING_H
#define TDFT_JVM_FILES_JAVACORE_READING_H

#include "input/input.h"
#include "model/model.h"

/* `start` is the first few kilobytes of the input. */
bool is_javacore(const struct input *input, struct slice start);
/* Adds it to the model. False, after saying why, if nothing can be read. */
bool read_javacore(struct model *model, struct input *input);

#endif
