/* A module from tracegen, recording through OMR's ABI. */
#include "cases.h"
#include "ut_omrbench.h"

#include <tdftrace/omr.h>

static void small(int first, int count)
{
    FOR_EACH_SET(first, count, Trc_Omr_small(a->pointer, a->number))
}

static void large(int first, int count)
{
    FOR_EACH_SET(first, count, Trc_Omr_large(a->pointer, a->size, a->number, a->word))
}

static void eight(int first, int count)
{
    FOR_EACH_SET(
        first, count,
        Trc_Omr_eight(a->pointer, a->name, a->size, a->number, a->flags, a->detail, a, a->number))
}

__attribute__((constructor)) static void add_cases(void)
{
    UT_MODULE_LOADED(tdft_ut_interface());
    add_case("omr small", small, NULL);
    add_case("omr large", large, NULL);
    add_case("omr eight", eight, NULL);
}
