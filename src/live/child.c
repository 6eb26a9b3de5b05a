#include "live/child.h"

#include "base/slice.h"
#include "live/relay.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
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

/* It waits for a word, so that the program never runs before its witness does. */
static _Noreturn void become_program(const struct child *child, int parent,
                                     const struct sigaction *on_child)
{
    char word;
    if (recv(parent, &word, sizeof word, 0) != sizeof word)
        _exit(1);
    sigaction(SIGCHLD, on_child, NULL);
    sigprocmask(SIG_SETMASK, &child->mask, NULL);
    execvp(child->words[0], child->words);
    send(parent, &errno, sizeof errno, MSG_NOSIGNAL);
    _exit(1);
}

/* Returns 0, or why the program could not be run. */
static int release(struct child *child, int connection)
{
    child->witness = witness_start(child->pid, child->words);
    send(connection, "g", 1, MSG_NOSIGNAL);
    int error;
    if (recv(connection, &error, sizeof error, 0) != sizeof error)
        return 0;
    witness_stop(&child->witness);
    waitpid(child->pid, NULL, 0);
    return error;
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
    child->memory_at_start = read_memory_figures();
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    /* While SIGCHLD is ignored, the kernel throws exit statuses away. */
    struct sigaction on_child;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    /*
     * posix_spawn would leave glibc's own signals ignored, and would not run a script without #!.
     */
    child->pid = fork();
    if (child->pid == 0) {
        close(ends[0]);
        become_program(child, ends[1], &on_child);
    }
    int error = errno;
    close(ends[1]);
    if (child->pid > 0)
        error = release(child, ends[0]);
    close(ends[0]);
    errno = error;
    return error == 0;
}

void child_await(struct child *child)
{
    struct relay_end end = relay_signals(child->pid, &child->witness);
    witness_stop(&child->witness);
    child->signal = WIFSIGNALED(end.status) ? WTERMSIG(end.status) : 0;
    child->exit_status = child->signal ? 128 + child->signal : WEXITSTATUS(end.status);
    child->was_interrupted = child->signal == SIGINT && end.was_interrupted;
    child->peak_resident = (uint64_t)end.usage.ru_maxrss * 1024;
    if (child->exit_status != 0)
        child->memory_at_end = read_memory_figures();
    keep_write_signals_blocked(child);
}

uint64_t child_oom_kills(const struct child *child)
{
    const struct memory_figures *start = &child->memory_at_start;
    const struct memory_figures *end = &child->memory_at_end;
    return start->has_kill_count && end->kill_count > start->kill_count
               ? end->kill_count - start->kill_count
               : 0;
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
