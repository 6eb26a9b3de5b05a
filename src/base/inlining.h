#ifndef TDFT_BASE_INLINING_H
#define TDFT_BASE_INLINING_H

/* For a function that must be compiled anew into each caller, with that caller's constants. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#endif
