/* Steps that fork, die, or change the process's surroundings. */
#include "steps.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <sys/wait.h>

static bool traces_at_the_end;

__attribute__((constructor)) static void at_start(void)
{
    if (getenv("SUBJECT_CONSTRUCTOR"))
        Trc_T_note("constructor");
}

__attribute__((destructor)) static void at_end(void)
{
    if (traces_at_the_end)
        Trc_T_note("destructor");
}

static void note_at_exit(void)
{
    Trc_T_note("atexit");
}

static void trace_at_exit(const char *unused)
{
    (void)unused;
    traces_at_the_end = true;
    atexit(note_at_exit);
}

static void raise_signal(const char *signal_number)
{
    signal((int)number(signal_number), SIG_DFL);
    raise((int)number(signal_number));
}

static void exit_with(const char *status)
{
    exit((int)number(status));
}

static void await(pid_t child)
{
    int status = -1;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0,
            "the child exits normally");
}

/* A negative number of ticks leaves by _exit. */
static void run_child(pid_t child, long ticks)
{
    if (child != 0) {
        await(child);
        return;
    }
    for (long i = labs(ticks); i > 0; i--)
        tick();
    if (ticks < 0)
        _exit(0);
    exit(0);
}

static void forks(const char *count_and_ticks)
{
    for (long i = number(count_and_ticks); i > 0; i--)
        run_child(fork(), second_number(count_and_ticks));
}

static void go_on_in_child(const char *unused)
{
    (void)unused;
    pid_t child = fork();
    if (child != 0) {
        await(child);
        exit(0);
    }
}

static void fork_without_handlers(const char *ticks)
{
    run_child(_Fork(), -number(ticks));
}

static void vfork_and_exec(const char *unused)
{
    (void)unused;
    /* NOLINTBEGIN(clang-analyzer-*fork): tracing in a vfork child is what is being tested */
    pid_t child = vfork();
    if (child == 0) {
        Trc_T_note("before exec");
        execl("/bin/true", "true", NULL);
        _exit(1);
    }
    /* NOLINTEND(clang-analyzer-*fork) */
    await(child);
}

static void exec_self(const char *step)
{
    execl("/proc/self/exe", "subject", step, NULL);
    require(false, "exec");
}

static void become_daemon(const char *unused)
{
    (void)unused;
    require(daemon(0, 1) == 0, "daemon");
}

static void change_folder(const char *path)
{
    require(chdir(path) == 0, "chdir");
}

static void reuse_descriptors(const char *path)
{
    for (int fd = 0; fd < 256; fd++)
        close(fd);
    for (int fd = 0; fd < 32; fd++)
        require(open(path, O_WRONLY | O_CREAT, 0600) == fd, "open");
}

static void use_locale(const char *name)
{
    require(setlocale(LC_ALL, name) != NULL, "setlocale");
}

const struct step process_steps[] = {
    {"trace_at_exit", trace_at_exit},
    {"raise", raise_signal},
    {"exit", exit_with},
    {"forks", forks},
    {"in_child", go_on_in_child},
    {"raw_fork", fork_without_handlers},
    {"vfork", vfork_and_exec},
    {"exec", exec_self},
    {"daemon", become_daemon},
    {"chdir", change_folder},
    {"reuse_descriptors", reuse_descriptors},
    {"locale", use_locale},
    {0},
};
