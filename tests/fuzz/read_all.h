/* What the fuzz targets share. */
#ifndef TDFT_TESTS_FUZZ_READ_ALL_H
#define TDFT_TESTS_FUZZ_READ_ALL_H

#include "base/slice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/*
 * Reads the bytes as a trace, after putting `magic` in place of their start, and spells every
 * event.
 */
void read_all(struct slice magic, const uint8_t *data, size_t size);

#endif
