/* Threads that the program starts begin here, and then go on to its function. */
#include "loader/loaded_object.h"
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/common/symbols.h"
#include "probes/cpu/cpu_ledger.h"
#include "probes/threads/thread_life.h"

#include <tdftrace/generated.h>

#include <threads.h>

enum {
    SPARE_COUNT = 256
};

struct thread_start {
    void *(*run)(void *);
    thrd_start_t run_c11;
    void *argument;
};

/* A thread's first `free` would give it a malloc arena that it may never have needed. */
static struct thread_start spares[SPARE_COUNT];
static bool is_taken[SPARE_COUNT];

NEXT_FUNCTION(thrd_create)

static struct thread_start *keep(struct thread_start start)
{
    struct thread_start *kept = NULL;
    for (size_t i = 0; i < SPARE_COUNT && !kept; i++)
        kept = EXCHANGE(is_taken[i], true) ? NULL : &spares[i];
    if (!kept)
        kept = real.malloc(sizeof *kept);
    if (kept)
        *kept = start;
    return kept;
}

static struct thread_start release(struct thread_start *kept)
{
    struct thread_start start = *kept;
    size_t index = ((uintptr_t)kept - (uintptr_t)spares) / sizeof *kept;
    if (index < SPARE_COUNT)
        STORE_RELEASE(is_taken[index], false);
    else
        real.free(kept); /* NOLINT(clang-analyzer-unix.Malloc): it is not a spare */
    return start;
}

static void *start_thread(void *kept)
{
    struct thread_start start = release(kept);
    note_thread_start();
    return start.run(start.argument);
}

static int start_c11_thread(void *kept)
{
    struct thread_start start = release(kept);
    note_thread_start();
    return start.run_c11(start.argument);
}

static bool is_recorders_code(uintptr_t address)
{
    struct loaded_object recorder;
    return find_loaded_object((uintptr_t)tdft_note_code, &recorder) && *recorder.map->l_name &&
           address >= recorder.start && address < recorder.end;
}

/*
 * Clang links these sanitizers into the program, so their start routine would run after ours. Until
 * it has, most functions of libc crash.
 */
static bool sanitizer_must_start_first(void)
{
    return find_function(first_object(), "__tsan_init") ||
           find_function(first_object(), "__msan_init");
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*run)(void *), void *argument)
{
    if (!threads_are_watched() || sanitizer_must_start_first())
        return real.pthread_create(thread, attributes, run, argument);
    bool is_ours = is_recorders_code((uintptr_t)run);
    struct thread_start *kept = is_ours ? NULL : keep((struct thread_start){run, NULL, argument});
    int error = kept ? real.pthread_create(thread, attributes, start_thread, kept)
                     : real.pthread_create(thread, attributes, run, argument);
    if (error && kept)
        release(kept);
    if (!error && is_ours)
        ledger_leave_out(*thread);
    return error;
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t run, void *argument)
{
    struct thread_start *kept =
        threads_are_watched() ? keep((struct thread_start){NULL, run, argument}) : NULL;
    if (!kept)
        return next_thrd_create()(thread, run, argument);
    int result = next_thrd_create()(thread, start_c11_thread, kept);
    if (result != thrd_success)
        release(kept);
    return result;
}
