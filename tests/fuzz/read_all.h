/* What the fuzz targets share. */
#ifndef TDFT_TESTS_FUZZ_READ_ALL_H
#define TDFT_TESTS_FUZZ_READ_ALL_H

#include "reader/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef void trace_use(struct trace *trace);

/* Opens the bytes as a trace, after putting `magic` in place of their start. */
void use_as_trace(struct slice magic, const uint8_t *data, size_t size, trace_use *use);

/* Spells every event, seeks, and asks what the trace covers. */
trace_use read_all;

#endif
