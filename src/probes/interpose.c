#include "probes/interpose.h"

struct real_functions real;
int active_probes = -1;

/* All at once, since dlsym takes the loader's lock, which a later call might find held. */
int start_probes(void)
{
#define FIND_REAL(name) *(void **)&real.name = dlsym(RTLD_NEXT, #name);
    EACH_WRAPPED(FIND_REAL)
    /* The loader allocates before libc has its environment. */
    if (!environ)
        return 0;
    int error = errno;
    const char *chosen = getenv("TDFTRACE_PROBES");
    int active = chosen ? (int)strtol(chosen, NULL, 10) & PROBE_ALL : 0;
    errno = error;
    /* Pairs with the acquire in probe_is_on. */
    __atomic_store_n(&active_probes, active, __ATOMIC_RELEASE);
    return active;
}
