/* Each recorder under test adds its cases from a constructor. */
#ifndef TDFT_BENCH_CASES_H
#define TDFT_BENCH_CASES_H

#include "arguments.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void fire_fn(int first, int count);

/* `settle` runs between batches, and is not timed. It may be null. */
void add_case(const char *name, fire_fn *fire, void (*settle)(void));

#ifdef __cplusplus
}
#endif

#endif
