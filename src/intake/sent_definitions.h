/* The .dat files that come with the traces. */
#ifndef TDFT_INTAKE_SENT_DEFINITIONS_H
#define TDFT_INTAKE_SENT_DEFINITIONS_H

#include "reader/trace.h"

/* Adds those before the first faulty line. False, after a warning, if there is one. */
bool add_sent_definitions(struct trace *trace, struct input *input);

#endif
