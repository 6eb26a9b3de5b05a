/*
 * Runs out of stack at each depth inside a tracepoint in turn, and jumps out of the handler as
 * interpreters do. Prints how often that happened. With "fork", each try is a child's first event.
 */
#include "ut_app.h"

#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_SPARE = 16 * 1024,
    JUMPED = 10
};

static sigjmp_buf landing;
static volatile int jumps;
static const char *text = "deep";
static bool forks;

static void jump_out(int number)
{
    (void)number;
    jumps++;
    siglongjmp(landing, 1);
}

__attribute__((noinline)) static void trace_above(const char *lowest)
{
    volatile char *filler = alloca((size_t)((char *)__builtin_frame_address(0) - lowest));
    filler[0] = 0;
    Trc_App_plain(text);
    Trc_App_deep(text, 0.5, (void *)&abs);
    filler[0] = 1;
}

static void require_untouched_thread(void)
{
    sigset_t blocked;
    int cancel_state;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &cancel_state);
    if (sigismember(&blocked, SIGTERM) || cancel_state != PTHREAD_CANCEL_ENABLE)
        _exit(1);
}

static void try_once(const char *lowest, int spare)
{
    if (sigsetjmp(landing, 0) == 0)
        trace_above(lowest + spare);
    require_untouched_thread();
    Trc_App_after(spare);
}

static void try_in_child(const char *lowest, int spare)
{
    pid_t child = fork();
    if (child == 0) {
        jumps = 0;
        try_once(lowest, spare);
        _exit(jumps ? JUMPED : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (status != 0 && WEXITSTATUS(status) != JUMPED)
        _exit(1);
    jumps += status != 0;
}

static void *try_with(void *spare)
{
    static char signal_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    (forks ? try_in_child : try_once)(lowest, *(int *)spare);
    return NULL;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 2 ? argv[2] : "";
    forks = strcmp(mode, "fork") == 0;
    if (strcmp(mode, "bad-pointer") == 0)
        text = (const char *)8;
    struct sigaction action = {.sa_handler = jump_out, .sa_flags = SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);
    int step = (int)strtol(argv[1], NULL, 10);
    for (int spare = 0; spare < MOST_SPARE; spare += step) {
        pthread_t thread;
        tdft_forget_code();
        pthread_create(&thread, NULL, try_with, &spare);
        pthread_join(thread, NULL);
    }
    printf("%d\n", jumps);
    return 0;
}
