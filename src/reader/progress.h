/* A percentage on the terminal while a long pass reads a trace. */
#ifndef TDFT_READER_PROGRESS_H
#define TDFT_READER_PROGRESS_H

#include "reader/trace.h"

/* Does nothing unless the trace's messages go to a terminal. */
void progress_start(struct trace *trace);
void progress_stop(struct trace *trace);

void progress_update(struct trace *trace);

/* Clears the line, for whatever is printed next. */
void progress_erase(struct trace *trace);

#endif
