/*
 * Installs a seccomp filter that knows nothing of the probes, and works on in every thread.
 * The first argument picks the filter, and the second where it goes.
 */
#include "../programs/older_libc.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF(value, action)                                                                          \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), BPF_STMT(BPF_RET | BPF_K, action)
#define ALLOW(call) IF(SYS_##call, SECCOMP_RET_ALLOW)
#define ELSE(action) BPF_STMT(BPF_RET | BPF_K, action)
#define PROGRAM(steps) ((struct sock_fprog){sizeof(steps) / sizeof *(steps), steps})

static struct sock_filter few[] = {LOAD(nr),
                                   ALLOW(write),
                                   ALLOW(brk),
                                   ALLOW(getrandom),
                                   ALLOW(exit_group),
                                   ALLOW(clone),
                                   ALLOW(wait4),
                                   ALLOW(futex),
                                   ALLOW(set_robust_list),
#ifndef __GLIBC__
                                   ALLOW(mmap),
                                   ALLOW(munmap),
                                   ALLOW(fork),
                                   ALLOW(gettid),
                                   ALLOW(set_tid_address),
                                   ALLOW(rt_sigprocmask),
#endif
                                   ELSE(SECCOMP_RET_KILL_PROCESS)};
static struct sock_filter most[] = {LOAD(nr), IF(SYS_reboot, SECCOMP_RET_KILL_PROCESS),
                                    ELSE(SECCOMP_RET_ALLOW)};
static struct sock_filter by_argument[] = {
    LOAD(nr), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 3), LOAD(args),
    IF(PR_GET_NAME, SECCOMP_RET_KILL_PROCESS), ELSE(SECCOMP_RET_ALLOW)};

static void *volatile block;
static pthread_barrier_t started;

static void work(void)
{
    for (int i = 0; i < 20000; i++) {
        free(block = malloc(777));
        for (volatile int spin = 0; spin < 2000; spin++)
            continue;
    }
}

static void *spin_for_ever(void *unused)
{
    pthread_barrier_wait(&started);
    for (volatile bool always = true; always;)
        continue;
    return unused;
}

static bool install(const char *kind, bool in_all_threads)
{
    struct sock_fprog filter = PROGRAM(by_argument);
    if (strcmp(kind, "by-argument") != 0)
        filter = strcmp(kind, "few") == 0 ? PROGRAM(few) : PROGRAM(most);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (in_all_threads)
        return !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter);
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

/* Returns only in the child. */
static void go_on_in_child(void)
{
    int status = -1;
    if (fork() != 0)
        exit(wait(&status) < 0 || status != 0);
}

int main(int argc, char **argv)
{
    const char *place = argv[argc - 1];
    bool has_threads = strcmp(place, "threads") == 0;
    free(block = malloc(111));
    if (strcmp(place, "child") == 0)
        go_on_in_child();
    if (has_threads) {
        pthread_t other;
        pthread_barrier_init(&started, NULL, 2);
        pthread_create(&other, NULL, spin_for_ever, NULL);
        pthread_barrier_wait(&started);
    }
    if (!install(argv[1], has_threads))
        return 2;
    if (strcmp(place, "fork") == 0)
        go_on_in_child();
    if (strcmp(place, "exec") == 0)
        execlp("echo", "echo", "done", NULL);
    work();
    return write(STDOUT_FILENO, "done\n", 5) != 5;
}
