/* What this processor can do beyond what the build assumes. */
#ifndef TDFT_BASE_PROCESSOR_H
#define TDFT_BASE_PROCESSOR_H

#include <stdbool.h>

#ifdef __x86_64__
/* For a function that runs only if has_wide_vectors says so. */
#define USES_WIDE_VECTORS                                                                          \
    __attribute__((target("avx512f,avx512bw,avx512cd,avx512vl,avx512vbmi2,bmi,bmi2,popcnt")))
#endif

/* AVX-512 with VBMI2. Processors with that do not slow down for it. Safe in a signal handler. */
bool has_wide_vectors(void);

#endif
