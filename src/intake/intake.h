/* Takes what is sent. */
#ifndef TDFT_INTAKE_INTAKE_H
#define TDFT_INTAKE_INTAKE_H

#include "reader/trace.h"

/* The path "-" is standard input. False, after saying why, if nothing can be read. */
bool take_path(struct trace *trace, const char *path);

#endif
