/* Takes what is sent: files, folders and archives. docs/inputs.md has the rules. */
#ifndef TDFT_INTAKE_INTAKE_H
#define TDFT_INTAKE_INTAKE_H

#include "intake/manifest.h"

/*
 * Adds all that can be read, and finishes the trace. The path "-" is standard input. False, after
 * saying why, if a file that is named cannot be read, or there is nothing to read.
 */
bool take_paths(struct trace *trace, char *const paths[], size_t count, struct manifest *manifest);

#endif
