#include "probes/cpu/cpu.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "base/task.h"
#include "probes/common/interpose.h"
#include "probes/cpu/cpu_ledger.h"
#include "probes/signals/hidden_signal.h"
#include "signals/signal_stack.h"
#include "unwind/machine.h"
#include "unwind/unwind.h"
#include "ut_probe_cpu.h"

#include <sys/resource.h>
#include <time.h>

enum {
    /*
     * The kernel looks at the timer only at its ticks, and a thread that often sleeps misses some.
     */
    USUAL_OVERRUN_LIMIT = 3
};

THREAD_LOCAL bool has_timer;
THREAD_LOCAL int64_t kernel_time_seen_ns;

static void record_samples(const ucontext_t *context, int64_t count)
{
    /* A signal that came with ours has had its frame set up first, but has used no time yet. */
    const ucontext_t *working = context_of_starting_handler(context);
    void *frames[FRAME_LIMIT];
    int depth = unwind(working ? working : context, frames);
    for (int i = 0; i < depth; i++)
        note_code((const char *)frames[i] - (i > 0));
    for (; count > 0; count--) {
        Trc_Cpu_sample(frames[0], depth - 1, &frames[1]);
        for (int i = 1; i < depth; i++)
            Trc_Cpu_caller((const char *)frames[i] - 1);
    }
}

/* The signal waits for the end of a long system call, and the stack is then still the right one. */
static bool was_in_kernel_for(int64_t ns)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    int64_t before = kernel_time_seen_ns;
    kernel_time_seen_ns = usage.ru_stime.tv_sec * NS_PER_SECOND + usage.ru_stime.tv_usec * 1000;
    return kernel_time_seen_ns - before >= ns / 2;
}

static void on_timer(ucontext_t *context, int overruns)
{
    int64_t periods = (int64_t)overruns + 1;
    int64_t ns = periods * SAMPLE_PERIOD_NS;
    if (overruns > USUAL_OVERRUN_LIMIT && !was_in_kernel_for(ns)) {
        ledger_add_unsampled(ns, UNSAMPLED_BLOCKED);
        return;
    }
    ledger_explain(ns);
    record_samples(context, periods);
}

/* Steps of the golden ratio cover the period evenly, whatever pattern the threads come in. */
static long next_phase_ns(void)
{
    static uint32_t turns;
    uint32_t fraction = (FETCH_ADD(turns, 1) + (uint32_t)calling_process()) * UINT32_C(0x9e3779b9);
    return (long)((uint64_t)fraction * SAMPLE_PERIOD_NS >> 32);
}

/*
 * A thread shorter than the period must have a chance in proportion to its length. The timer fires
 * at the tick after it is due, so it is set for the start of the tick in which the sample falls.
 */
static long first_delay_ns(void)
{
    struct timespec tick = {.tv_nsec = 1};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    long phase = next_phase_ns();
    return phase - phase % tick.tv_nsec + 1; /* zero would disarm it */
}

void sampling_start(void)
{
    kernel_time_seen_ns = 0;
    ledger_open();
    has_timer =
        signal_stack_exists() && hidden_timer_start(on_timer, first_delay_ns(), SAMPLE_PERIOD_NS);
}

void sampling_end(void)
{
    hidden_timer_stop();
    ledger_close(has_timer ? UNSAMPLED_BLOCKED : UNSAMPLED_NO_TIMER);
}

void sampling_forget_parent(void)
{
    hidden_timers_forget();
    ledger_forget_parent();
}
