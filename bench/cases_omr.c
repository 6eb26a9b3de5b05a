/* A module from tracegen, recording through OMR's ABI. */
#include "cases.h"
#include "ut_omrbench.h"

#include <tdftrace/omr.h>

static void large(int count)
{
    for (int i = 0; i < count; i++)
        Trc_Omr_large(pointer_for(i), size_for(i), i, bench_text);
}

__attribute__((constructor)) static void add_cases(void)
{
    UT_MODULE_LOADED(tdft_ut_interface());
    add_case("omr large", large, NULL);
}
