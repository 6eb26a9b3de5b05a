/* Reads the method dictionary of a Health Center recording. */
#ifndef TDFT_JVM_FILES_HCD_DICTIONARY_H
#define TDFT_JVM_FILES_HCD_DICTIONARY_H

#include "input/input.h"
#include "model/model.h"

/* `start` is the first few kilobytes of the input. */
bool is_method_dictionary(const struct input *input, struct slice start);
/* Adds it to the model. False, after saying why, if nothing can be read. */
bool read_method_dictionary(struct model *model, struct input *input);

#endif
