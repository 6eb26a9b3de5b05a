#include "probes/threads/thread_life.h"

#include "base/slice.h"
#include "base/thread_end.h"
#include "probes/common/interpose.h"
#include "probes/cpu/cpu.h"
#include "probes/crash/crash.h"
#include "probes/signals/handler_shield.h"
#include "probes/wait/tables.h"
#include "probes/wait/waiting.h"
#include "runtime/api/for_probes.h"
#include "signals/signal_stack.h"

#include <limits.h>

enum {
    /* After the program's own destructors, and before those of sanitizers, which use the last. */
    ENDING_ROUND = PTHREAD_DESTRUCTOR_ITERATIONS - 1
};

static void start_signal_stack(void)
{
    if (probe_is_on(PROBE_CPU))
        watch_for_small_signal_stacks(shield_all_handlers);
    signal_stack_create();
}

/* They start in this order, and end in the reverse. */
static const struct watcher {
    enum probe probes;
    void (*start)(void); /* may be null */
    void (*end)(void);
    void (*forget_parent)(void); /* in a forked child, before its thread starts anew; may be null */
} watchers[] = {
    {PROBE_CRASH, crash_thread_start, NULL, NULL},
    {PROBE_CPU | PROBE_CRASH, start_signal_stack, signal_stack_destroy, NULL},
    {PROBE_CPU, sampling_start, sampling_end, sampling_forget_parent},
    {PROBE_WAIT, NULL, end_thread_waits, forget_parents_tables},
};

static pthread_key_t end_key;
static bool has_end_key;
THREAD_LOCAL bool has_started;
THREAD_LOCAL int destructor_rounds;

bool threads_are_watched(void)
{
    for (size_t i = 0; i < COUNT_OF(watchers); i++) {
        if (probe_is_on(watchers[i].probes))
            return true;
    }
    return false;
}

void note_thread_end(void)
{
    for (size_t i = COUNT_OF(watchers); i-- > 0;) {
        if (probe_is_on(watchers[i].probes) && watchers[i].end)
            watchers[i].end();
    }
}

/* As a key's destructor, it also runs after pthread_exit and cancellation. */
AT_THREAD_END static void on_thread_end(void *value)
{
    if (++destructor_rounds < ENDING_ROUND)
        pthread_setspecific(end_key, value);
    else
        note_thread_end();
}

static void start_watchers(void)
{
    int error = errno;
    has_started = true;
    bool will_end = has_end_key && pthread_setspecific(end_key, &end_key) == 0;
    for (size_t i = 0; will_end && i < COUNT_OF(watchers); i++) {
        if (probe_is_on(watchers[i].probes) && watchers[i].start)
            watchers[i].start();
    }
    errno = error;
}

static void create_end_key(void)
{
    has_end_key = pthread_key_create(&end_key, on_thread_end) == 0;
}

void note_thread_start(void)
{
    /* Other libraries' constructors run before ours, and may start threads. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_end_key);
    if (!has_started)
        start_watchers();
}

static void in_forked_child(void)
{
    for (size_t i = 0; i < COUNT_OF(watchers); i++) {
        if (probe_is_on(watchers[i].probes) && watchers[i].forget_parent)
            watchers[i].forget_parent();
    }
    start_watchers();
}

__attribute__((constructor)) static void watch_first_thread(void)
{
    start_crash_probe();
    if (!threads_are_watched())
        return;
    note_thread_start();
    tdft_private_call_in_children(in_forked_child);
}
