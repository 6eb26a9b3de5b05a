#include "probes/common/code_files.h"
#include "probes/common/interpose.h"
#include "ut_probe_dl.h"

/*
 * dlopen finds RUNPATH and $ORIGIN by its return address, so it has to be reached by a jump. That
 * is why its result is not recorded.
 */
#ifdef __clang__
#define JUMP_TO __attribute__((musttail)) return
#else
#define JUMP_TO return
__attribute__((optimize("O2", "optimize-sibling-calls")))
#endif
EXPORTED void *dlopen(const char *path, int flags)
{
    if (probe_is_on(PROBE_DL)) {
        note_code(CALLER);
        Trc_Dl_opening(path, flags, CALLER);
    }
    hand_over_library(path, CALLER);
    JUMP_TO real.dlopen(path, flags);
}

EXPORTED int dlclose(void *handle)
{
    bool is_on = probe_is_on(PROBE_DL);
    if (is_on)
        Trc_Dl_close_Entry(handle);
    int result = real.dlclose(handle);
    forget_code();
    if (is_on)
        Trc_Dl_close_Exit(result);
    return result;
}
