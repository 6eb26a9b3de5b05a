/* Each recorder under test adds its cases from a constructor. */
#ifndef TDFT_BENCH_CASES_H
#define TDFT_BENCH_CASES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct bench_case {
    const char *name;
    void (*fire)(int count);
    void (*settle)(void); /* between batches, and not timed; may be null */
};

void add_case(const char *name, void (*fire)(int count), void (*settle)(void));

/* 16 bytes that the compiler cannot see. */
extern const char *volatile bench_text;

/* Arguments that vary as a program's do. */
static inline const void *pointer_for(int i)
{
    return (const char *)0x7f0000000000 + (size_t)(i & 0xfff) * 48;
}

static inline size_t size_for(int i)
{
    return (size_t)(i * 37 & 0x3ff);
}

#ifdef __cplusplus
}
#endif

#endif
