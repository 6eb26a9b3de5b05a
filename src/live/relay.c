#include "live/relay.h"

#include <sys/wait.h>
#include <unistd.h>

struct relay {
    pid_t program;
    struct witness *witness;
    struct relay_end end;
};

/* Repeats merge in the witness while we ask it, and would pass for signals to us alone. */
static void take_repeats(const struct relay *relay, int signal)
{
    sigset_t same;
    sigemptyset(&same);
    sigaddset(&same, signal);
    for (siginfo_t info; sigtimedwait(&same, &info, &(struct timespec){0}) > 0;)
        witness_has(relay->witness, &info);
}

static bool program_has(struct relay *relay, const siginfo_t *info)
{
    if (!witness_has(relay->witness, info))
        return false;
    relay->end.was_interrupted |= info->si_signo == SIGINT;
    if (getpgid(relay->program) != getpgrp())
        return false;
    if (info->si_signo < SIGRTMIN)
        take_repeats(relay, info->si_signo);
    return true;
}

static bool is_from_within(const struct relay *relay, const siginfo_t *info)
{
    bool has_sender = info->si_code <= SI_USER && info->si_code != SI_TIMER;
    return has_sender && (info->si_pid == relay->program || info->si_pid == getpid() ||
                          info->si_pid == relay->witness->pid);
}

static void pass_on(struct relay *relay, const siginfo_t *info)
{
    bool is_about_a_child = info->si_signo == SIGCHLD && info->si_code > SI_USER;
    if (is_about_a_child || program_has(relay, info) || is_from_within(relay, info))
        return;
    if (info->si_code == SI_QUEUE)
        sigqueue(relay->program, info->si_signo, info->si_value);
    else
        kill(relay->program, info->si_signo);
}

static bool is_being_continued(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGCONT);
}

/* A container's first process is given every orphan. The program is left for its own wait. */
static void reap_orphans(const struct relay *relay)
{
    for (;;) {
        siginfo_t ended = {0};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == 0 ||
            ended.si_pid == relay->program)
            return;
        waitpid(ended.si_pid, NULL, 0);
        if (ended.si_pid == relay->witness->pid)
            relay->witness->pid = -1;
    }
}

struct relay_end relay_signals(pid_t program, struct witness *witness)
{
    struct relay relay = {.program = program, .witness = witness};
    sigset_t all;
    sigfillset(&all);
    for (int *status = &relay.end.status;;) {
        if (getpid() == 1)
            reap_orphans(&relay);
        pid_t changed = wait4(program, status, WNOHANG | WUNTRACED, &relay.end.usage);
        siginfo_t info;
        if (changed == 0 && sigwaitinfo(&all, &info) > 0)
            pass_on(&relay, &info);
        if (changed > 0 && WIFSTOPPED(*status) && !is_being_continued())
            stop_like_program(witness, WSTOPSIG(*status));
        if (changed < 0 || (changed > 0 && !WIFSTOPPED(*status)))
            break;
    }
    /* What came too late for the program must not end us before we have tidied up. */
    for (siginfo_t info; sigtimedwait(&all, &info, &(struct timespec){0}) > 0;)
        relay.end.was_interrupted |= info.si_signo == SIGINT && witness_has(witness, &info);
    return relay.end;
}
