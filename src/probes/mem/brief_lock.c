#include "probes/mem/brief_lock.h"

#include "base/calendar.h"
#include "base/kernel_call.h"

#include <linux/futex.h>
#include <sys/syscall.h>

enum {
    SPINS = 2000,
    FIRST_NAP_NS = 20 * 1000,
    LONGEST_NAP_NS = 4 * 1000 * 1000,
    PATIENCE_SECONDS = 5,
    /* Stands for a holder that was waited for in vain, until it does release the lock. */
    GIVEN_UP_ON = 1
};

/* Not by nanosleep, which a sandbox may forbid and which is a cancellation point. */
static void nap(long ns)
{
    call_kernel(SYS_futex, (long)&(uint32_t){0}, FUTEX_WAIT_PRIVATE, 0,
                (long)&(struct timespec){.tv_nsec = ns});
}

bool wait_for_brief_lock(struct brief_lock *lock)
{
    long nap_ns = FIRST_NAP_NS;
    int64_t waited_ns = 0;
    uintptr_t awaited = 0;
    for (unsigned tries = 0;; tries++) {
        uintptr_t holder = LOAD_RELAXED(lock->holder);
        if (holder == 0 && COMPARE_EXCHANGE(lock->holder, holder, this_holder()))
            return true;
        if (holder == this_holder() || holder == GIVEN_UP_ON)
            return false;
        if (tries < SPINS)
            continue;
        waited_ns = holder == awaited ? waited_ns + nap_ns : 0;
        awaited = holder;
        if (waited_ns > PATIENCE_SECONDS * NS_PER_SECOND &&
            COMPARE_EXCHANGE(lock->holder, holder, GIVEN_UP_ON))
            return false;
        nap(nap_ns);
        nap_ns = nap_ns < LONGEST_NAP_NS ? 2 * nap_ns : nap_ns;
    }
}
