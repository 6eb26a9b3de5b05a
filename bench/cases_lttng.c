#include "cases.h"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_provider.h"

static void off(int first, int count)
{
    FOR_EACH_SET(first, count, lttng_ust_tracepoint(bench, off, a->pointer, a->number))
}

static void small(int first, int count)
{
    FOR_EACH_SET(first, count, lttng_ust_tracepoint(bench, small, a->pointer, a->number))
}

static void large(int first, int count)
{
    FOR_EACH_SET(first, count,
                 lttng_ust_tracepoint(bench, large, a->pointer, a->size, a->number, a->word))
}

static void five(int first, int count)
{
    FOR_EACH_SET(
        first, count,
        lttng_ust_tracepoint(bench, five, a->pointer, a->size, a->number, a->flags, a->name))
}

__attribute__((constructor)) static void add_cases(void)
{
    add_case("lttng off", off, NULL);
    add_case("lttng small", small, NULL);
    add_case("lttng large", large, NULL);
    add_case("lttng five", five, NULL);
}
