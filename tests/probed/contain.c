/*
 * contain STEP... -- COMMAND: runs the command as pid 1 of new pid, mount and UTS namespaces.
 * It first prints the command's pid as it is outside, and ends with its status.
 */
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STEP_LIMIT = 64,
    CANNOT_CONTAIN = 125
};

static void must(bool is_done, const char *what)
{
    if (is_done)
        return;
    perror(what);
    _exit(CANNOT_CONTAIN);
}

/* What follows "name=", or null for another step. */
static char *value_of(char *step, const char *name)
{
    size_t size = strlen(name);
    return strncmp(step, name, size) == 0 && step[size] == '=' ? step + size + 1 : NULL;
}

static void write_text(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY);
    must(fd >= 0 && write(fd, text, strlen(text)) > 0, path);
    close(fd);
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0755);
        *slash = '/';
    }
    mkdir(path, 0755);
}

/* Steps that mount are NAME=FOLDER:DETAIL. */
static void mount_at(char *value, const char *type, int source)
{
    char *detail = strchr(value, ':');
    *detail++ = '\0';
    make_folders(value);
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", source);
    if (type)
        must(mount(type, value, type, 0, detail) == 0, value);
    else
        must(mount(link, value, NULL, MS_BIND, NULL) == 0, value);
}

static void become(uid_t user)
{
    must(setgroups(0, NULL) == 0 && setgid(user) == 0 && setuid(user) == 0, "user");
}

static void take_step(char *step, int source, int parent)
{
    static const char *const types[] = {"tmpfs", "proc", "overlay"};
    char *value = strchr(step, '=') + 1;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (value_of(step, types[i]))
            mount_at(value, types[i], -1);
    }
    if (value_of(step, "bind"))
        mount_at(value, NULL, source);
    if (value_of(step, "read_only"))
        must(mount(NULL, value, NULL, MS_REMOUNT | MS_BIND | MS_RDONLY, NULL) == 0, step);
    if (value_of(step, "pivot"))
        must(chdir(value) == 0 && syscall(SYS_pivot_root, ".", ".") == 0 &&
                 umount2(".", MNT_DETACH) == 0 && chdir("/") == 0,
             step);
    if (value_of(step, "chroot"))
        must(chroot(value) == 0 && chdir("/") == 0, step);
    if (value_of(step, "name"))
        must(sethostname(value, strlen(value)) == 0, step);
    if (value_of(step, "user"))
        become((uid_t)strtoul(value, NULL, 10));
    if (value_of(step, "users_from")) {
        char done;
        must(unshare(CLONE_NEWUSER) == 0 && write(parent, value, strlen(value)) > 0 &&
                 read(parent, &done, 1) == 1,
             step);
        become(0);
    }
}

static void enter(char **steps, int count, int parent)
{
    char go;
    int sources[STEP_LIMIT];
    must(read(parent, &go, 1) == 1 && unshare(CLONE_NEWNS | CLONE_NEWUTS) == 0 &&
             mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0,
         "unshare");
    /* Before any mount hides them. */
    for (int i = 0; i < count; i++)
        sources[i] =
            value_of(steps[i], "bind") ? open(strchr(steps[i], ':') + 1, O_PATH | O_CLOEXEC) : -1;
    for (int i = 0; i < count; i++)
        take_step(steps[i], sources[i], parent);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(steps[count + 1], steps + count + 1);
    must(false, steps[count + 1]);
}

/* Only a process outside a user namespace can give it a range of users. */
static void map_users_if_asked(pid_t child, int connection)
{
    char first[16] = "";
    if (read(connection, first, sizeof first - 1) <= 0)
        return;
    char path[64];
    char range[64];
    snprintf(range, sizeof range, "0 %s 65536", first);
    snprintf(path, sizeof path, "/proc/%d/uid_map", child);
    write_text(path, range);
    snprintf(path, sizeof path, "/proc/%d/gid_map", child);
    write_text(path, range);
    must(write(connection, "", 1) == 1, "write");
}

int main(int argc, char **argv)
{
    char **steps = argv + 1;
    int count = 0;
    while (count + 1 < argc && strcmp(steps[count], "--") != 0)
        count++;
    int ends[2];
    must(count + 2 < argc && count <= STEP_LIMIT, "usage");
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 &&
             unshare(CLONE_NEWPID) == 0,
         "unshare");
    pid_t child = fork();
    if (child == 0)
        enter(steps, count, ends[1]);
    close(ends[1]);
    printf("%d\n", child);
    fflush(stdout);
    must(write(ends[0], "", 1) == 1, "write");
    map_users_if_asked(child, ends[0]);
    int status;
    must(waitpid(child, &status, 0) == child, "wait");
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
