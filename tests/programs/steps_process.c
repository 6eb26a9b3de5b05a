/* Steps that fork, die, or change the process's surroundings. */
#include "steps.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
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

static void fork_from_handler(int signal_number)
{
    (void)signal_number;
    pid_t child = fork();
    if (child != 0) {
        await(child);
        _exit(0);
    }
}

static void go_on_in_handlers_child(const char *unused)
{
    (void)unused;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = fork_from_handler}, NULL);
    raise(SIGUSR1);
}

static void leave_at_once(const char *unused)
{
    (void)unused;
    _exit(0);
}

static void expect_no_children(const char *unused)
{
    (void)unused;
    require(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "there is no child to wait for");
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

static void fork_and_exec(const char *count)
{
    for (long i = number(count); i > 0; i--) {
        pid_t child = fork();
        if (child == 0) {
            execl("/bin/true", "true", NULL);
            _exit(1);
        }
        await(child);
    }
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

static void change_root(const char *path)
{
    require(chroot(path) == 0 && chdir("/") == 0, "chroot");
}

static void change_user(const char *id)
{
    require(setgid((gid_t)number(id)) == 0 && setuid((uid_t)number(id)) == 0, "setuid");
}

static void enter_namespaces(const char *unused)
{
    (void)unused;
    require(unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWIPC) == 0, "unshare");
}

static void give_up_files(const char *unused)
{
    (void)unused;
    for (int fd = 3; fd < FD_SETSIZE; fd++)
        close(fd);
    require(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0}) == 0 &&
                setrlimit(RLIMIT_FSIZE, &(struct rlimit){0}) == 0,
            "setrlimit");
}

static void give_up_sockets(const char *unused)
{
    (void)unused;
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0,
            "seccomp");
}

static void change_title(const char *unused)
{
    (void)unused;
    memset(program_invocation_name, 'x', strlen(program_invocation_name));
}

static void *outlive(void *main_thread)
{
    pthread_join(*(pthread_t *)main_thread, NULL);
    Trc_T_note("after main");
    puts("waiting");
    getchar();
    printf("last thread");
    return NULL;
}

static void go_on_without_main(const char *unused)
{
    (void)unused;
    static pthread_t main_thread;
    main_thread = pthread_self();
    pthread_detach(start_thread(outlive, &main_thread));
    pthread_exit(NULL);
}

/* Prints each signal with its value, up to SIGRTMAX. */
static void list_signals(const char *unused)
{
    (void)unused;
    sigset_t awaited;
    sigfillset(&awaited);
    sigdelset(&awaited, SIGTSTP);
    sigdelset(&awaited, SIGCONT);
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    printf("%d\n", getpid());
    for (siginfo_t info = {0}; info.si_signo != SIGRTMAX;) {
        if (sigwaitinfo(&awaited, &info) > 0)
            printf("%d %d\n", info.si_signo, info.si_code == SI_QUEUE ? info.si_int : 0);
    }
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
    {"in_handlers_child", go_on_in_handlers_child},
    {"_exit", leave_at_once},
    {"childless", expect_no_children},
    {"fork_and_exec", fork_and_exec},
    {"raw_fork", fork_without_handlers},
    {"vfork", vfork_and_exec},
    {"exec", exec_self},
    {"daemon", become_daemon},
    {"chdir", change_folder},
    {"chroot", change_root},
    {"setuid", change_user},
    {"unshare", enter_namespaces},
    {"no_files", give_up_files},
    {"no_sockets", give_up_sockets},
    {"retitle", change_title},
    {"without_main", go_on_without_main},
    {"list_signals", list_signals},
    {"reuse_descriptors", reuse_descriptors},
    {"locale", use_locale},
    {0},
};
