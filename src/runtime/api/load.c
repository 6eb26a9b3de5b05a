/* What the constructor and destructor of a generated module call. */
#include "runtime/crash/option.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/recorder.h"

#include <errno.h>

void tdft_module_load(struct tdft_module *module)
{
    if (recorder_is_stopped())
        return;
    int error = errno;
    struct guard guard;
    guard_begin(&guard);
    recorder_add_module(module);
    recorder_start_helpers();
    guard_end(&guard);
    if (!in_guard())
        catch_crashes_if_asked();
    errno = error;
}

void tdft_module_unload(struct tdft_module *module)
{
    if (recorder_is_stopped())
        return;
    int error = errno;
    struct guard guard;
    recorder_lock(&guard);
    modules_remove(module);
    recorder_unlock(&guard);
    errno = error;
}
