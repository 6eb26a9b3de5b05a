#include "live/child.h"

#include "base/slice.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int wait_and_relay(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        int signal = sigwaitinfo(signals, &info);
        /* The terminal signals the whole group, so the child already has those. */
        if (signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL && info.si_pid != child)
            kill(child, signal);
    }
    return status;
}

/* posix_spawn would leave glibc's own signals ignored, and would not run a script without #!. */
static pid_t start(char *const argv[], const sigset_t *mask, const struct sigaction *on_child)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        sigaction(SIGCHLD, on_child, NULL);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(argv[0], argv);
        (void)!write(report[1], &errno, sizeof errno);
        _exit(1);
    }
    int error = errno;
    close(report[1]);
    if (child > 0 && read(report[0], &error, sizeof error) == sizeof error) {
        waitpid(child, NULL, 0);
        child = -1;
    }
    close(report[0]);
    errno = error;
    return child;
}

bool find_program(const char *program, char path[PATH_MAX])
{
    slice_copy(path, PATH_MAX, slice_of(program));
    if (strchr(program, '/'))
        return access(path, X_OK) == 0;
    int error = ENOENT;
    struct slice folders = slice_of(getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin");
    for (bool has_more = true; has_more;) {
        has_more = slice_contains(folders, ":");
        struct slice folder = slice_take_until(&folders, ':');
        snprintf(path, PATH_MAX, "%.*s/%s", SLICE_ARGS(folder.size > 0 ? folder : slice_of(".")),
                 program);
        if (access(path, X_OK) == 0)
            return true;
        error = errno == EACCES ? EACCES : error;
    }
    errno = error;
    return false;
}

bool run_child(char *const argv[], struct child_outcome *outcome)
{
    static const int watched[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigset_t mask;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        sigaddset(&signals, watched[i]);
    sigprocmask(SIG_BLOCK, &signals, &mask);
    /* While SIGCHLD is ignored, the kernel throws exit statuses away. */
    struct sigaction on_child;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);

    outcome->pid = start(argv, &mask, &on_child);
    if (outcome->pid < 0)
        return false;
    int status = wait_and_relay(outcome->pid, &signals);
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->exit_status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
    /*
     * Take what came too late for the child, so that it does not end us before we have tidied
     * up.
     */
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return true;
}
