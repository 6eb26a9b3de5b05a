/* Why a tracepoint is, or is not, in a trace. */
#ifndef TDFT_ANALYSIS_WHY_H
#define TDFT_ANALYSIS_WHY_H

#include "reader/trace.h"

/* `selection` is in the option language. False if it names no tracepoint that the process knows. */
bool put_why(struct sink *out, struct trace *trace, const struct process *process,
             const char *selection);

#endif
