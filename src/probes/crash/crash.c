#include "probes/crash/crash.h"

#include "base/atomic.h"
#include "signals/signal_stack.h"
#include "unwind/unwind.h"
#include "ut_probe_crash.h"

static void announce(const struct crash_cause *cause)
{
    const struct crash_signal *signal = &cause->signal;
    int32_t depth = cause->depth < FRAME_LIMIT ? (int32_t)cause->depth : FRAME_LIMIT;
    Trc_Crash_signal(signal->number, signal->code, (void *)signal->address, (void *)signal->pc,
                     depth - 1, (void *const *)&cause->frames[1]);
}

void start_crash_probe(void)
{
    if (probe_is_on(PROBE_ALL) && CATCHING->is_asked_for())
        FETCH_OR(active_probes, PROBE_CRASH);
    if (probe_is_on(PROBE_CRASH))
        CATCHING->start(signal_stack_swap, announce);
}

void crash_thread_start(void)
{
    CATCHING->hide_blocked_faults();
}

bool before_mask_is_inherited(void)
{
    return probe_is_on(PROBE_CRASH) && CATCHING->block_hidden_faults();
}

void after_mask_was_inherited(void)
{
    CATCHING->hide_blocked_faults();
}
