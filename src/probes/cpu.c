/*
 * A timer on each thread's CPU clock. Its signal is SIGURG, which kills nothing if it goes
 * astray.
 */
#include "probes/cpu.h"

#include "probes/interpose.h"
#include "probes/unwind.h"

#include <time.h>

enum {
    SAMPLE_SIGNAL = SIGURG,
    INTERVAL_NS = 10000000
};

static bool is_sampling;
static struct sigaction programs_action;
static pthread_key_t timer_key;
THREAD_LOCAL timer_t timer;

bool sampler_owns(int number)
{
    return probe_is_on(PROBE_CPU) && is_sampling && number == SAMPLE_SIGNAL;
}

int sampler_share_signal(const struct sigaction *action, struct sigaction *earlier)
{
    struct sigaction before = programs_action;
    if (action)
        programs_action = *action;
    if (earlier)
        *earlier = before;
    return 0;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &timer_key) {
        int error = errno;
        record_stack(context);
        errno = error;
    } else if (programs_action.sa_handler == SIG_DFL || programs_action.sa_handler == SIG_IGN) {
        return;
    } else if (programs_action.sa_flags & SA_SIGINFO) {
        programs_action.sa_sigaction(number, info, context);
    } else {
        programs_action.sa_handler(number);
    }
}

static void stop_timer(void *unused)
{
    (void)unused;
    timer_delete(timer);
}

static void start_timer(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SAMPLE_SIGNAL,
                             .sigev_value.sival_ptr = &timer_key};
    event._sigev_un._tid = gettid();
    bool exists = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    pthread_setspecific(timer_key, exists ? &timer : NULL);
    if (exists)
        timer_settime(timer, 0, &(struct itimerspec){{0, INTERVAL_NS}, {0, INTERVAL_NS}}, NULL);
}

struct thread_start {
    void *(*run)(void *);
    void *argument;
};

static void *start_sampled_thread(void *context)
{
    struct thread_start start = *(struct thread_start *)context;
    real.free(context);
    start_timer();
    return start.run(start.argument);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*run)(void *), void *argument)
{
    struct thread_start *start =
        probe_is_on(PROBE_CPU) && is_sampling ? real.malloc(sizeof *start) : NULL;
    if (!start)
        return real.pthread_create(thread, attributes, run, argument);
    *start = (struct thread_start){run, argument};
    int error = real.pthread_create(thread, attributes, start_sampled_thread, start);
    if (error)
        real.free(start);
    return error;
}

static void resume_in_child(void)
{
    unwinder_after_fork();
    start_timer();
}

__attribute__((constructor)) static void start_sampling(void)
{
    if (!probe_is_on(PROBE_CPU) || !unwinder_start() ||
        pthread_key_create(&timer_key, stop_timer) != 0)
        return;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    /* No other handler may run, and jump away, while libunwind holds its locks. */
    sigfillset(&action.sa_mask);
    is_sampling = real.sigaction(SAMPLE_SIGNAL, &action, &programs_action) == 0;
    pthread_atfork(NULL, NULL, resume_in_child);
    start_timer();
}
