#include "runtime/streaming/scribe_link.h"

#include "runtime/basics/futex.h"

#include <errno.h>

#define STEP_NS (500 * NS_PER_MS)
#define PATIENCE_NS (10 * NS_PER_SECOND)

void link_call_scribe(struct scribe_link *link)
{
    /* Reading first keeps the word's cache line quiet while a program drops events. */
    if (!LOAD_RELAXED(link->is_called) && !EXCHANGE(link->is_called, 1))
        shared_futex_wake(&link->is_called);
}

void link_await_round(struct scribe_link *link)
{
    uint32_t round = link_next_round(link);
    for (int64_t silent_ns = 0; silent_ns < PATIENCE_NS;) {
        uint32_t done = LOAD_RELAXED(link->rounds_done);
        uint32_t pulse = LOAD_RELAXED(link->pulse);
        if (link_round_is_over(link, round))
            return;
        link_call_scribe(link);
        int64_t start_ns = clock_ns(CLOCK_MONOTONIC);
        shared_futex_wait_for(&link->rounds_done, done, STEP_NS);
        /* Anything longer means that we were stopped, and perhaps the scribe with us. */
        int64_t slept_ns = clock_ns(CLOCK_MONOTONIC) - start_ns;
        silent_ns += slept_ns < STEP_NS ? slept_ns : STEP_NS;
        if (LOAD_RELAXED(link->pulse) != pulse)
            silent_ns = 0;
    }
    STORE_RELAXED(link->error, ETIMEDOUT);
}
