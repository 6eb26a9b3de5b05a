/* Arguments that vary as a real program's do. The floor and every recorder get the same ones. */
#ifndef TDFT_BENCH_ARGUMENTS_H
#define TDFT_BENCH_ARGUMENTS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* Too many for a branch predictor to learn the lengths of the strings. */
    ARGUMENT_SETS = 8192
};

struct arguments {
    const void *pointer;
    size_t size;
    const char *word; /* of 16 bytes */
    const char *name;
    const char *detail;
    int number; /* never negative */
    unsigned flags;
};

extern struct arguments bench_arguments[ARGUMENT_SETS];

/* Runs the statement `count` times, with `a` at each set of arguments in turn. */
#define FOR_EACH_SET(first, count, statement)                                                      \
    for (unsigned i = (unsigned)(first), end = i + (unsigned)(count); i != end; i++) {             \
        const struct arguments *a = &bench_arguments[i % ARGUMENT_SETS];                           \
        statement;                                                                                 \
    }

#ifdef __cplusplus
}
#endif

#endif
