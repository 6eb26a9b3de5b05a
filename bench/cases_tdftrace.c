#include "cases.h"
#include "ut_bench.h"

static void off(int first, int count)
{
    FOR_EACH_SET(first, count, Trc_Bench_off(a->pointer, a->number))
}

static void small(int first, int count)
{
    FOR_EACH_SET(first, count, Trc_Bench_small(a->pointer, a->number))
}

static void large(int first, int count)
{
    FOR_EACH_SET(first, count, Trc_Bench_large(a->pointer, a->size, a->number, a->word))
}

static void five(int first, int count)
{
    FOR_EACH_SET(first, count, Trc_Bench_five(a->pointer, a->size, a->number, a->flags, a->name))
}

static void eight(int first, int count)
{
    FOR_EACH_SET(
        first, count,
        Trc_Bench_eight(a->pointer, a->name, a->size, a->number, a->flags, a->detail, a, a->number))
}

static void watched(int first, int count)
{
    FOR_EACH_SET(first, count, Trc_Bench_watched(a->pointer, a->number))
}

/* An Entry and an Exit are two events. */
static void span(int first, int count)
{
    FOR_EACH_SET(first, count / 2, Trc_Bench_call_Entry(a->pointer, a->number);
                 Trc_Bench_call_Exit(a->pointer, a->number))
}

#ifdef TDFT_SCOPE
static void scope(int first, int count)
{
    FOR_EACH_SET(first, count / 2, TDFT_SCOPE(Trc_Bench_call_Entry, a->pointer, a->number))
}

static void scope_with_exit(int first, int count)
{
    FOR_EACH_SET(first, count / 2, TDFT_SCOPE(Trc_Bench_call_Entry, a->pointer, a->number);
                 Trc_Bench_call_Exit(a->pointer, a->number))
}
#endif

static void assertion(int first, int count)
{
    FOR_EACH_SET(first, count, Assert_Bench_true(a->name != NULL))
}

__attribute__((constructor)) static void add_cases(void)
{
    add_case("off", off, NULL);
    add_case("small", small, NULL);
    add_case("large", large, NULL);
    add_case("five", five, NULL);
    add_case("eight", eight, NULL);
    add_case("watched", watched, NULL);
    add_case("span", span, NULL);
#ifdef TDFT_SCOPE /* An earlier commit, built to compare with, may lack it. */
    add_case("scope", scope, NULL);
    add_case("scope with an Exit", scope_with_exit, NULL);
#endif
    add_case("assertion", assertion, NULL);
}
