#include "probes/wait/libc_waits.h"

#include "loader/symbols.h"
#include "probes/common/withdrawal.h"

struct wait_functions libc;
enum wait_probe_state wait_probe_state;

/* It learns no lock order from a trylock, so the probe would hide its warnings. */
static bool has_thread_sanitizer(void)
{
    return find_function(first_object(), "__tsan_init") || next_function("__tsan_init");
}

enum wait_probe_state start_wait_probe(void)
{
    /* Not with dlsym, since an allocator locks while it starts. */
#define FIND_IN_LIBC(name) *(void **)&libc.name = function_behind(#name);
    EACH_WAIT_FUNCTION(FIND_IN_LIBC)
    bool is_on = probe_is_on(PROBE_WAIT) && !has_thread_sanitizer();
    enum wait_probe_state state = is_on ? WAIT_PROBE_ON : WAIT_PROBE_OFF;
    /* The probes are not known until libc has its environment. */
    if (LOAD_RELAXED(active_probes) >= 0)
        STORE_RELEASE(wait_probe_state, state);
    return state;
}

__attribute__((constructor)) static void start_before_any_unloading(void)
{
    wait_probe_is_on();
}
