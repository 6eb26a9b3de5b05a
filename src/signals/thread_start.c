#include "signals/thread_start.h"

#include "base/atomic.h"
#include "base/kernel_call.h"
#include "loader/symbols.h"

#include <sys/mman.h>

enum {
    SPARE_COUNT = 256
};

struct thread_start {
    const struct thread_watch *watch;
    void *(*run)(void *);
    thrd_start_t run_c11;
    void *argument;
};

/* A thread's first `free` would give it a malloc arena that it may never have needed. */
static struct thread_start spares[SPARE_COUNT];
static bool is_taken[SPARE_COUNT];

static struct thread_start *keep(struct thread_start start)
{
    struct thread_start *kept = NULL;
    for (size_t i = 0; i < SPARE_COUNT && !kept; i++)
        kept = EXCHANGE(is_taken[i], true) ? NULL : &spares[i];
    if (!kept)
        kept = map_unseen(sizeof *kept, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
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
        call_kernel(SYS_munmap, (long)kept, sizeof *kept, 0, 0);
    return start;
}

static void *start_thread(void *kept)
{
    struct thread_start start = release(kept);
    start.watch->on_start();
    return start.run(start.argument);
}

static int start_c11_thread(void *kept)
{
    struct thread_start start = release(kept);
    start.watch->on_start();
    return start.run_c11(start.argument);
}

/*
 * Clang links these sanitizers into the program, so their start routine would run after ours. Until
 * it has, most functions of libc crash.
 */
static bool sanitizer_must_start_first(void)
{
    const struct link_map *program = first_object();
    return find_function(program, "__tsan_init") || find_function(program, "__msan_init");
}

int create_watched_thread(const struct thread_watch *watch, __typeof__(&pthread_create) create,
                          pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    struct thread_start *kept = sanitizer_must_start_first()
                                    ? NULL
                                    : keep((struct thread_start){watch, run, NULL, argument});
    bool needs_after = watch->before();
    int error = kept ? create(thread, attributes, start_thread, kept)
                     : create(thread, attributes, run, argument);
    if (needs_after)
        watch->after();
    if (error && kept)
        release(kept);
    return error;
}

int create_watched_c11_thread(const struct thread_watch *watch, __typeof__(&thrd_create) create,
                              thrd_t *thread, thrd_start_t run, void *argument)
{
    struct thread_start *kept = keep((struct thread_start){watch, NULL, run, argument});
    bool needs_after = watch->before();
    int result = kept ? create(thread, start_c11_thread, kept) : create(thread, run, argument);
    if (needs_after)
        watch->after();
    if (result != thrd_success && kept)
        release(kept);
    return result;
}
