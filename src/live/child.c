#include "live/child.h"

#include "base/slice.h"
#include "live/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void keep_write_signals_blocked(const struct child *child)
{
    sigset_t mask = child->mask;
    sigaddset(&mask, SIGPIPE);
    sigaddset(&mask, SIGXFSZ);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

void child_prepare(struct child *child, char *const words[])
{
    *child = (struct child){.words = words};
    sigprocmask(SIG_SETMASK, NULL, &child->mask);
    keep_write_signals_blocked(child);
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

bool child_start(struct child *child)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    /* While SIGCHLD is ignored, the kernel throws exit statuses away. */
    struct sigaction on_child;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
    child->pid = start(child->words, &child->mask, &on_child);
    return child->pid > 0;
}

void child_await(struct child *child)
{
    struct relay_end end = relay_signals(child->pid, child->words);
    child->signal = WIFSIGNALED(end.status) ? WTERMSIG(end.status) : 0;
    child->exit_status = child->signal ? 128 + child->signal : WEXITSTATUS(end.status);
    child->was_interrupted = child->signal == SIGINT && end.was_interrupted;
    keep_write_signals_blocked(child);
}

void child_pass_on_end(const struct child *child)
{
    /* A shell leaves its script after Ctrl-C only if the command has really died of it. */
    if (child->was_interrupted) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    exit(child->exit_status);
}
