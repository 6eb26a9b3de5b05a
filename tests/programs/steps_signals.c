/* Steps that trace from signal handlers. */
#include "steps.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>

static volatile uint64_t signals_taken;
static volatile bool jumps;
static sigjmp_buf landing;

static void on_signal(int unused)
{
    (void)unused;
    Trc_T_signal((uint64_t)signals_taken);
    signals_taken++;
    if (jumps)
        siglongjmp(landing, 1);
}

static void set_timer(long microseconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

/* Ticks until that many signals have come, and prints both totals. */
static void interrupted_ticks(const char *count)
{
    if (sigsetjmp(landing, 1) == 0)
        set_timer(100);
    while (signals_taken < (uint64_t)number(count))
        tick();
    jumps = false;
    set_timer(0);
    uint64_t ticks = tick();
    printf("%ju %ju\n", (uintmax_t)ticks, (uintmax_t)signals_taken);
}

static void jumping_ticks(const char *count)
{
    jumps = true;
    interrupted_ticks(count);
}

static uint64_t levels_left;

/* Writes Trc_T_signal as its generated writer does, but takes a signal half-way. */
static void interrupt_own_event(int number)
{
    enum {
        SIGNAL_ID = 6
    };
    uint64_t level = levels_left--;
    struct tdft_record record;
    /* An ordinary event moves a handler to its own lane, and so opens the inline path. */
    for (int tries = 0; !tdft_record_begin(&record, &tdft_module_t, SIGNAL_ID, sizeof level);
         tries++) {
        require(tries < 100, "the inline path");
        tick();
    }
    if (level > 0)
        raise(number);
    tdft_put(&record, &level, sizeof level);
    tdft_record_end(&record);
}

static void nested_events(const char *depth)
{
    levels_left = (uint64_t)number(depth);
    struct sigaction action = {.sa_handler = interrupt_own_event, .sa_flags = SA_NODEFER};
    sigaction(SIGUSR1, &action, NULL);
    interrupt_own_event(SIGUSR1);
}

static void *take_one_signal(void *unused)
{
    raise(SIGALRM);
    return unused;
}

static void first_event_in_handler(const char *unused)
{
    (void)unused;
    set_timer(0);
    pthread_join(start_thread(take_one_signal, NULL), NULL);
}

/* If a thread of the library took the signal, it would end the process. */
static void await_own_signal(const char *unused)
{
    (void)unused;
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    kill(getpid(), SIGUSR1);
    usleep(50000);
    require(sigwaitinfo(&wanted, NULL) == SIGUSR1, "the signal stays pending");
}

static void fork_and_wait(int unused)
{
    (void)unused;
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    int status = -1;
    require(waitpid(child, &status, 0) == child && status == 0, "the child lives");
}

/* As a crash handler does to start a debugger. The stack has that much room, and a guard page. */
static void forks_on_small_stack(const char *room)
{
    size_t page = (size_t)getpagesize();
    size_t size = getauxval(AT_MINSIGSTKSZ) + (size_t)number(room);
    char *guard =
        mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(guard, page, PROT_NONE);
    fork_and_wait(0); /* Lazy binding takes more room than anything else here. */
    require(sigaltstack(&(stack_t){.ss_sp = guard + page, .ss_size = size}, NULL) == 0, "a stack");
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = fork_and_wait, .sa_flags = SA_ONSTACK},
              NULL);
    for (int i = 0; i < 40; i++)
        raise(SIGUSR1);
}

const struct step signal_steps[] = {
    {"forks_on_small_stack", forks_on_small_stack},
    {"interrupted_ticks", interrupted_ticks},
    {"jumping_ticks", jumping_ticks},
    {"nested_events", nested_events},
    {"first_event_in_handler", first_event_in_handler},
    {"await_own_signal", await_own_signal},
    {0},
};
