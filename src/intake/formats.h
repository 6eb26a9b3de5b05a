/* Gives an input to the reader of its format, which its content decides. */
#ifndef TDFT_INTAKE_FORMATS_H
#define TDFT_INTAKE_FORMATS_H

#include "reader/trace.h"

bool is_known_format(struct input *input);

/* The trace owns the input from now on. False, after saying why, if nothing can be read. */
bool add_by_content(struct trace *trace, struct input *input);

#endif
