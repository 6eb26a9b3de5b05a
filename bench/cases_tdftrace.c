#include "cases.h"
#include "ut_bench.h"

static void off(int count)
{
    for (int i = 0; i < count; i++)
        Trc_Bench_off(pointer_for(i), i);
}

static void small(int count)
{
    for (int i = 0; i < count; i++)
        Trc_Bench_small(pointer_for(i), i);
}

static void large(int count)
{
    for (int i = 0; i < count; i++)
        Trc_Bench_large(pointer_for(i), size_for(i), i, bench_text);
}

static void assertion(int count)
{
    for (int i = 0; i < count; i++)
        Assert_Bench_true(bench_text != NULL);
}

__attribute__((constructor)) static void add_cases(void)
{
    add_case("off", off, NULL);
    add_case("small", small, NULL);
    add_case("large", large, NULL);
    add_case("assertion", assertion, NULL);
}
