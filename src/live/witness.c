#include "live/witness.h"

#include "base/calendar.h"
#include "base/io.h"
#include "runtime/collector/descriptors.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOOK_INTERVAL_MS = 20,
    /* A supervisor may go through the processes one by one. */
    GRACE_NS = 5 * NS_PER_MS,
};

enum request_kind {
    ASK_ABOUT_SIGNAL,
    WATCH_PROGRAM, /* until the next request */
    REST
};

struct request {
    enum request_kind kind;
    int signal;
    pid_t sender;
};

struct post {
    int connection;
    pid_t parent;
    pid_t program;
    char stat_path[32];
};

static sigset_t set_of(int signal)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    return set;
}

static bool take_signal(const struct request *request)
{
    sigset_t wanted = set_of(request->signal);
    for (siginfo_t info; sigtimedwait(&wanted, &info, &(struct timespec){0, GRACE_NS}) > 0;) {
        if (info.si_pid == request->sender)
            return true;
    }
    return false;
}

static bool has_moved_on(const struct post *post)
{
    char text[128] = "";
    read_small_file(post->stat_path, text, sizeof text - 1);
    const char *end_of_name = strrchr(text, ')');
    return end_of_name && end_of_name[2] != 'T' && end_of_name[2] != 't';
}

static void watch_program(const struct post *post)
{
    while (poll(&(struct pollfd){post->connection, POLLIN, 0}, 1, LOOK_INTERVAL_MS) == 0) {
        if (has_moved_on(post))
            kill(post->parent, SIGCONT);
    }
}

/* Whoever picks processes by name must find the witness only together with the program. */
static void hide_our_name(char *const words[])
{
    prctl(PR_SET_NAME, "signal-witness");
    if (program_invocation_name < words[0])
        memset(program_invocation_name, ' ', (size_t)(words[0] - program_invocation_name));
}

static void keep_post(const struct post *post)
{
    close_all_but(&post->connection, 1);
    for (struct request request;
         recv(post->connection, &request, sizeof request, 0) == sizeof request;) {
        if (request.kind == ASK_ABOUT_SIGNAL)
            send(post->connection, &(bool){take_signal(&request)}, sizeof(bool), MSG_NOSIGNAL);
        else if (request.kind == WATCH_PROGRAM)
            watch_program(post);
    }
    kill(post->program, SIGKILL);
}

struct witness witness_start(pid_t program, char *const words[])
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct witness){-1, -1};
    struct post post = {.connection = ends[1], .parent = getpid(), .program = program};
    snprintf(post.stat_path, sizeof post.stat_path, "/proc/%d/stat", program);
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        hide_our_name(words);
        keep_post(&post);
        _exit(0);
    }
    close(ends[1]);
    return (struct witness){pid, ends[0]};
}

void witness_stop(const struct witness *witness)
{
    if (witness->pid > 0 && kill(witness->pid, SIGKILL) == 0)
        waitpid(witness->pid, NULL, 0);
    close(witness->connection);
}

static bool tell(const struct witness *witness, struct request request)
{
    return send(witness->connection, &request, sizeof request, MSG_NOSIGNAL) == sizeof request;
}

/* SIGSTOP to the group stops it too, and the SIGCONT may then be for us alone. */
static void continue_if_stopped(const struct witness *witness)
{
    siginfo_t change = {0};
    if (witness->pid > 0 && waitid(P_PID, (id_t)witness->pid, &change, WSTOPPED | WNOHANG) == 0 &&
        change.si_pid)
        kill(witness->pid, SIGCONT);
}

bool witness_has(const struct witness *witness, const siginfo_t *info)
{
    /* With no witness, all that is known is that a terminal signals the whole group. */
    if (!tell(witness, (struct request){ASK_ABOUT_SIGNAL, info->si_signo, info->si_pid}))
        return info->si_code == SI_KERNEL;
    while (poll(&(struct pollfd){witness->connection, POLLIN, 0}, 1, LOOK_INTERVAL_MS) == 0)
        continue_if_stopped(witness);
    bool has_it = false;
    recv(witness->connection, &has_it, sizeof has_it, 0);
    return has_it;
}

void stop_like_program(const struct witness *witness, int signal)
{
    if (!tell(witness, (struct request){.kind = WATCH_PROGRAM}))
        return;
    sigset_t stopping = set_of(signal);
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
    sigprocmask(SIG_UNBLOCK, &stopping, NULL);
    sigprocmask(SIG_BLOCK, &stopping, NULL);
    tell(witness, (struct request){.kind = REST});
}
