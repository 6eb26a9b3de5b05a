/* Programs that use signals themselves. */
#include "cases.h"

#include <poll.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/time.h>

static volatile sig_atomic_t handled;
static int ends[2];

static void count_signal(int number)
{
    (void)number;
    handled++;
}

static void set_every_handler(void (*handler)(int))
{
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, handler);
}

void every_handler(void)
{
    set_every_handler(count_signal);
    work(WORK_MS / 2);
    CHECK(handled == 0);
    set_every_handler(SIG_IGN);
    work(WORK_MS / 2);
    set_every_handler(SIG_DFL);
    work(WORK_MS / 2);
}

void direct_reset(void)
{
    const uint64_t default_action[4] = {0};
    for (int number = 1; number < NSIG; number++)
        syscall(SYS_rt_sigaction, number, default_action, NULL, sizeof(uint64_t));
    work(WORK_MS);
}

void all_blocked(void)
{
    sigset_t all;
    memset(&all, 0xff, sizeof all);
    CHECK(sigprocmask(SIG_SETMASK, &all, NULL) == 0);
    run_thread(work_in_thread, (void *)WORK_MS);
    work(WORK_MS);
    struct pollfd signals = {signalfd(-1, &all, 0), POLLIN, 0};
    CHECK(poll(&signals, 1, 0) == 0);
    CHECK(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0 && errno == EAGAIN);
}

void directly_blocked(void)
{
    uint64_t mask = UINT64_MAX;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &mask, sizeof mask);
    work(WORK_MS);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

/* libc waits until every thread has had the signal that the probe shares with it. */
void changing_user(void)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, work_in_thread, (void *)WORK_MS) == 0);
    while (pthread_tryjoin_np(thread, NULL) != 0) {
        CHECK(setuid(getuid()) == 0);
        CHECK(usleep(5000) == 0);
    }
}

void short_sleeps(void)
{
    while (thread_time_us() < 1000 * WORK_MS)
        CHECK(usleep(1) == 0 && poll(NULL, 0, 0) == 0);
}

static int wait_with_mask(int way, int poller, const sigset_t *mask)
{
    struct epoll_event event;
    switch (way) {
    case 0:
        return sigsuspend(mask);
    case 1:
        return ppoll(NULL, 0, NULL, mask);
    case 2:
        return pselect(0, NULL, NULL, NULL, NULL, mask);
    default:
        return epoll_pwait(poller, &event, 1, -1, mask);
    }
}

void masked_waits(void)
{
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &none);
    handle(SIGUSR1, count_signal, 0);
    int poller = epoll_create1(0);
    for (int sent = 1; sent % 1000 != 0 || thread_time_us() < 4000 * WORK_MS; sent++) {
        CHECK(kill(getpid(), SIGUSR1) == 0);
        CHECK(wait_with_mask(sent % 4, poller, &none) < 0 && errno == EINTR);
        CHECK(handled == sent);
    }
}

#ifdef __x86_64__
static void end_read(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    const greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    bool will_restart = saved[REG_RCX] == saved[REG_RIP] + 2 && saved[REG_RAX] == SYS_read;
    CHECK(!will_restart);
    CHECK(write(ends[1], "x", 1) == 1);
}

void interrupted_reads(void)
{
    CHECK(pipe(ends) == 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = end_read, .sa_flags = SA_SIGINFO}, NULL);
    while (thread_time_us() < 3000 * WORK_MS) {
        char byte;
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 15}, NULL);
        if (read(ends[0], &byte, 1) < 0) {
            CHECK(errno == EINTR && getppid() > 0);
            CHECK(read(ends[0], &byte, 1) == 1);
        }
    }
}
#endif

static void expect_success(pid_t child)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* The new programs have no probe, so a signal that was left over would kill them. */
void new_programs(void)
{
    char *words[] = {"/bin/grep", "-E", "^(Sig|Shd)(Pnd|Blk)", "/proc/self/status", NULL};
    char *no_environment[] = {NULL};
    pid_t child;
    CHECK(posix_spawn(&child, words[0], NULL, NULL, words, no_environment) == 0);
    expect_success(child);
    for (int i = 0; i < 20; i++) {
        child = fork();
        if (child == 0) {
            work(i);
            execve(words[0], words, no_environment);
        }
        expect_success(child);
    }
}

void forked_child(void)
{
    pid_t child = fork();
    if (child == 0)
        return;
    expect_success(child);
    _exit(0);
}
