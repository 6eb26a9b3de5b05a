#include "probes/common/interpose.h"

#include "loader/symbols.h"
#include "probes/common/withdrawal.h"

struct real_functions real;
int active_probes = -1;

/* Not with dlsym, which frees the text of an earlier error, and so calls a wrapper. */
static void find_real(void **function, const char *name)
{
    if (!*function)
        *function = function_behind(name);
}

static bool is_constructed;

__attribute__((constructor(101))) static void note_construction(void)
{
    is_constructed = true;
}

/*
 * The loader allocates before libc has its environment. Before glibc 2.34, dlsym also does while a
 * sanitizer is still looking for the functions that we would call.
 */
static bool is_too_early(void)
{
    if (!environ || is_constructed)
        return !environ;
    return !has_recent_glibc() && first_to_define("__sanitizer_set_report_path");
}

int start_probes(void)
{
#define FIND_REAL(name) find_real((void **)&real.name, #name);
    EACH_WRAPPED(FIND_REAL)
    if (is_too_early())
        return 0;
    int error = errno;
    withdraw_idle_wrappers();
    const char *chosen = getenv("TDFTRACE_PROBES");
    int active = chosen ? (int)strtol(chosen, NULL, 10) & PROBE_ALL : 0;
    errno = error;
    /* Pairs with the acquire in probe_is_on. */
    __atomic_store_n(&active_probes, active, __ATOMIC_RELEASE);
    return active;
}
