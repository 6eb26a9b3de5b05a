/* Names for code, stored so that a trace reads on another machine. */
#ifndef TDFT_EXPORT_CODE_NAMES_H
#define TDFT_EXPORT_CODE_NAMES_H

#include "export/segment_writer.h"
#include "reader/trace.h"

/* Looks up every code address of the process, and writes what it learns as metadata. */
void write_code_names(struct segment_writer *writer, struct trace *trace,
                      const struct process *process);

#endif
