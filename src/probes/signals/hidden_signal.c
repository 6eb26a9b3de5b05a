#include "probes/signals/hidden_signal.h"

#include "base/atomic.h"
#include "base/task.h"
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/crash/crash.h"
#include "probes/signals/restarts.h"
#include "signals/handler_frame.h"
#include "signals/signal_stack.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

enum {
    /* Each timer counts as a pending signal of the user's, and the program needs some too. */
    SHARE_OF_PENDING_LIMIT = 4,
    TIMER_LIMIT = 1 << 15
};

struct tick {
    ucontext_t *context;
    int overruns;
};

static struct kernel_action displaced; /* glibc's, unless the program has gone round it */
static pid_t handling_process;
static rlim_t timer_count;
static int timer_places[TIMER_LIMIT]; /* each is 0, or one more than a timer's id */
static unsigned places_tried;

THREAD_LOCAL struct {
    timer_handler *volatile handler;
    int id;
    int *place;
    pid_t owner; /* in a child of _Fork or clone, the id may be that of the program's own timer */
    volatile unsigned deliveries;
    volatile bool is_in_handler;
} timer;

NEXT_FUNCTION(syscall)

static void deliver(void *argument)
{
    const struct tick *tick = argument;
    int error = errno;
    timer.handler(tick->context, tick->overruns);
    undo_unwanted_restart(tick->context);
    errno = error;
}

/* It may start on a small stack of the program's. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code != SI_TIMER) {
        struct kernel_action action = {.handler = LOAD_RELAXED(displaced.handler)};
        if (has_handler(&action))
            action.handler(number, info, context);
        return;
    }
    /* The address differs if a language's runtime has put its own thread pointer in place. */
    if (info->si_value.sival_ptr != &timer || !timer.handler || timer.is_in_handler)
        return;
    /* To move to the signal stack now would overwrite the frame of the fault being recorded. */
    if (CATCHING->is_on_work_stack())
        return;
    timer.deliveries++;
    /* A sanitizer's wrappers set masks through libc, which unblocks this signal. */
    timer.is_in_handler = true;
    run_on_signal_stack(deliver, &(struct tick){context, info->si_overrun});
    timer.is_in_handler = false;
}

#ifdef __GLIBC__
static void *do_nothing(void *unused)
{
    return unused;
}

/* glibc installs its handler at the first attempt to start a thread, and would replace ours. */
static bool prepare_action(struct kernel_action *action)
{
    pthread_t thread;
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    if (pthread_attr_setstacksize(&impossible, SIZE_MAX / 2) == 0)
        real.pthread_create(&thread, &impossible, do_nothing, NULL);
    pthread_attr_destroy(&impossible);
    *action = swap_kernel_action(SAMPLING_SIGNAL, NULL);
    return has_handler(action);
}
#else
static void ignore_expiry(union sigval unused)
{
    (void)unused;
}

/* musl resets the action at the first attempt to make a timer with a thread, and never again. */
static bool prepare_action(struct kernel_action *action)
{
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = ignore_expiry,
                             .sigev_notify_attributes = &impossible};
    timer_t unused;
    if (pthread_attr_setstacksize(&impossible, SIZE_MAX / 8) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &unused) == 0)
        return false;
    *action = swap_kernel_action(SAMPLING_SIGNAL, NULL);
    ensure_restorer(action);
    return true;
}
#endif

static bool install_handler(void)
{
    struct kernel_action action = swap_kernel_action(SAMPLING_SIGNAL, NULL);
    if (!has_handler(&action) && !prepare_action(&action))
        return false;
    STORE_RELAXED(handling_process, calling_process());
    if (action.handler == on_signal)
        return true;
    displaced = action;
    action.handler = on_signal;
    action.flags |= SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    /* The program's handlers must find the stack and context that they would have had alone. */
    action.mask = UINT64_MAX;
    swap_kernel_action(SAMPLING_SIGNAL, &action);
    return true;
}

/* There is a free one, since fewer timers are allowed than there are places. */
static int *take_place(int id)
{
    for (;;) {
        int *place = &timer_places[FETCH_ADD(places_tried, 1) % TIMER_LIMIT];
        int none = 0;
        if (COMPARE_EXCHANGE(*place, none, id + 1))
            return place;
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic builtin writes through it */
static void delete_timer(int *place)
{
    int id = EXCHANGE(*place, 0) - 1;
    if (id < 0)
        return;
    next_syscall()(SYS_timer_delete, id);
    FETCH_SUB(timer_count, 1);
}

static size_t places_used(void)
{
    unsigned tried = LOAD_RELAXED(places_tried);
    return tried < TIMER_LIMIT ? tried : TIMER_LIMIT;
}

static bool create_timer(void)
{
    struct rlimit pending = {0};
    getrlimit(RLIMIT_SIGPENDING, &pending);
    rlim_t share = pending.rlim_cur / SHARE_OF_PENDING_LIMIT;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SAMPLING_SIGNAL,
                             .sigev_value.sival_ptr = &timer};
    timer.owner = event.sigev_notify_thread_id = calling_thread();
    if (FETCH_ADD(timer_count, 1) < (share < TIMER_LIMIT ? share : TIMER_LIMIT) &&
        next_syscall()(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer.id) == 0) {
        timer.place = take_place(timer.id);
        return true;
    }
    FETCH_SUB(timer_count, 1);
    return false;
}

bool hidden_timer_start(timer_handler *handler, long first_ns, long period_ns)
{
    if (!install_handler() || !create_timer())
        return false;
    timer.handler = handler;
    change_kernel_mask(SIG_UNBLOCK, signal_bit(SAMPLING_SIGNAL));
    struct itimerspec times = {.it_interval.tv_nsec = period_ns, .it_value.tv_nsec = first_ns};
    return next_syscall()(SYS_timer_settime, timer.id, 0, &times, NULL) == 0;
}

void hidden_timer_stop(void)
{
    if (timer.handler && timer.owner == calling_thread())
        delete_timer(timer.place);
    timer.handler = NULL;
}

void hidden_timers_stop_all(void)
{
    bool are_ours = LOAD_RELAXED(handling_process) == calling_process();
    for (size_t i = 0; are_ours && i < places_used(); i++)
        delete_timer(&timer_places[i]);
    STORE_RELAXED(handling_process, 0);
}

void hidden_timers_forget(void)
{
    memset(timer_places, 0, places_used() * sizeof *timer_places);
    places_tried = 0;
    timer_count = 0;
    timer.handler = NULL;
}

bool hidden_signal_swap_action(const struct kernel_action *action, struct kernel_action *earlier)
{
    /* A child of vfork or clone has no timer, and may share this memory. */
    if (!LOAD_RELAXED(handling_process) || LOAD_RELAXED(handling_process) != calling_process())
        return false;
    struct kernel_action before = displaced;
    if (action)
        displaced = *action;
    if (earlier)
        *earlier = before;
    return true;
}

const sigset_t *without_hidden_signal(const sigset_t *set, sigset_t *copy)
{
    if (!timer.handler || !set || !(*kernel_part(set) & signal_bit(SAMPLING_SIGNAL)))
        return set;
    *copy = *set;
    *kernel_part(copy) &= ~signal_bit(SAMPLING_SIGNAL);
    return copy;
}

unsigned hidden_signal_count(void)
{
    return timer.deliveries;
}
