#include "cases.h"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_provider.h"

static void off(int count)
{
    for (int i = 0; i < count; i++)
        lttng_ust_tracepoint(bench, off, pointer_for(i), i);
}

static void small(int count)
{
    for (int i = 0; i < count; i++)
        lttng_ust_tracepoint(bench, small, pointer_for(i), i);
}

static void large(int count)
{
    for (int i = 0; i < count; i++)
        lttng_ust_tracepoint(bench, large, pointer_for(i), size_for(i), i, bench_text);
}

__attribute__((constructor)) static void add_cases(void)
{
    add_case("lttng off", off, NULL);
    add_case("lttng small", small, NULL);
    add_case("lttng large", large, NULL);
}
