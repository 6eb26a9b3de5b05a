/* Prints what a program can learn of its signals. None of it may change when crashes are caught. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static sigjmp_buf recovery;
static char *stack_top;

static void on_signal(int number, siginfo_t *info, void *context);

static void show_mask(const char *when)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    printf("%s: blocks %lx\n", when, *(unsigned long *)&mask & 0x7fffffff);
}

static void show(const char *when)
{
    for (int number = SIGILL; number <= SIGSEGV; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("%s: %d has %ld, flags %x, mask %lx\n", when, number,
               action.sa_sigaction == on_signal ? -1 : (long)action.sa_handler,
               (unsigned)action.sa_flags, *(unsigned long *)&action.sa_mask & 0x7fffffff);
    }
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("%s: signal stack of %zu, flags %d\n", when, stack.ss_size, stack.ss_flags);
    show_mask(when);
    fflush(stdout);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    char here;
    printf("signal %d, code %d, on the thread's stack: %d, with its frame: %d\n", number,
           info->si_code, (size_t)(stack_top - &here) < 65536,
           (size_t)((char *)context - &here) < 65536);
    show("handler");
    if (info->si_code > 0)
        siglongjmp(recovery, 1);
}

static void *show_thread(void *unused)
{
    show("thread");
    return unused;
}

static void fault(void)
{
    static int *volatile null;
    if (!sigsetjmp(recovery, 1))
        *null = 0;
}

static void try_handlers(void)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(SIGSEGV, &action, NULL);
    fault();
    raise(SIGSEGV);
    action.sa_flags |= (int)(SA_RESETHAND | SA_NODEFER);
    sigaction(SIGSEGV, &action, NULL);
    fault();
    printf("signal gives %ld\n", (long)signal(SIGBUS, SIG_IGN));
    raise(SIGBUS);
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, NULL);
    if (vfork() == 0) { /* NOLINT: as Python's subprocess does */
        signal(SIGSEGV, SIG_DFL);
        _exit(0);
    }
    wait(NULL);
    fault();
}

static void try_masks(void)
{
    sigset_t all;
    sigset_t some;
    sigfillset(&all);
    if (!sigsetjmp(recovery, 1)) {
        sigprocmask(SIG_BLOCK, &all, NULL);
        siglongjmp(recovery, 1);
    }
    fault();
    sigprocmask(SIG_BLOCK, &all, &some);
    raise(SIGSEGV);
    show_mask("while one is pending");
    sigprocmask(SIG_SETMASK, &some, NULL);

    sigprocmask(SIG_BLOCK, &all, NULL);
    sigaddset(&some, SIGSEGV);
    sigprocmask(SIG_UNBLOCK, &some, NULL);
    fault();
    pthread_t thread;
    pthread_create(&thread, NULL, show_thread, NULL);
    pthread_join(thread, NULL);
}

int main(int count, char **words)
{
    char here;
    stack_top = &here;
    show(count > 1 ? "after exec" : "start");
    if (count > 1)
        return 0;
    try_handlers();
    try_masks();
    if (fork() == 0) {
        show("child");
        execv(words[0], (char *[]){words[0], "again", NULL});
    }
    wait(NULL);
    return 0;
}
