/*
 * The guard of a C++ function's static is a lock, held while the static is initialised. The names
 * are redirected and not exported, so that a plug-in with a C++ library of its own keeps that one.
 */
#include "loader/redirect.h"
#include "probes/wait/holding.h"
#include "probes/wait/libc_locks.h"
#include "probes/wait/waiting.h"

enum {
    ACQUIRE,
    RELEASE,
    ABORT,
    FUNCTION_COUNT
};

enum {
    PENDING_BYTE = 1 /* in both libstdc++ and libc++abi */
};

static struct redirection redirections[FUNCTION_COUNT];

/* 1 if the caller now holds the guard, and 0 if the static is ready. */
static int call_acquire(char *guard)
{
    return ((int (*)(char *))redirections[ACQUIRE].original)(guard);
}

static int wait_for_guard(char *guard, const void *caller)
{
    struct pending_wait pending = {
        .wait = {.kind = WAIT_GUARD, .object = (uintptr_t)guard, .lock = (uintptr_t)guard},
        .caller = caller};
    begin_wait(&pending);
    /* The library's own futex or condition would hide this wait. */
    bool was_busy = waiter.is_busy;
    waiter.is_busy = true;
    int is_held = call_acquire(guard);
    waiter.is_busy = was_busy;
    end_wait(&pending);
    return is_held;
}

static int acquire_guard(char *guard)
{
    /* With one thread, the library throws instead of waiting. */
    bool is_busy = !is_single_threaded() && LOAD_RELAXED(guard[PENDING_BYTE]);
    int is_held = is_busy ? wait_for_guard(guard, CALLER) : call_acquire(guard);
    struct thread_table *table = is_held ? own_table() : NULL;
    if (table)
        hold(table, (uintptr_t)guard, site_at(CALLER));
    return is_held;
}

static void release_guard(char *guard)
{
    drop((uintptr_t)guard, 0);
    ((void (*)(char *))redirections[RELEASE].original)(guard);
}

static void abort_guard(char *guard)
{
    drop((uintptr_t)guard, 0);
    ((void (*)(char *))redirections[ABORT].original)(guard);
}

__attribute__((constructor)) static void wrap_guards(void)
{
    static const struct redirection wanted[FUNCTION_COUNT] = {
        [ACQUIRE] = {.name = "__cxa_guard_acquire", .wrapper = (void (*)(void))acquire_guard},
        [RELEASE] = {.name = "__cxa_guard_release", .wrapper = (void (*)(void))release_guard},
        [ABORT] = {.name = "__cxa_guard_abort", .wrapper = (void (*)(void))abort_guard}};
    if (!wait_probe_is_on())
        return;
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        void *function = next_function(wanted[i].name);
        redirections[i] = wanted[i];
        redirections[i].home = function ? object_at(function) : NULL;
        if (!redirections[i].home)
            return;
    }
    /* A guard whose release went unseen would stay listed, so acquiring comes last. */
    int error = errno;
    redirect(&redirections[RELEASE], FUNCTION_COUNT - RELEASE);
    if (!redirections[RELEASE].has_failed && !redirections[ABORT].has_failed)
        redirect(&redirections[ACQUIRE], 1);
    errno = error;
}
