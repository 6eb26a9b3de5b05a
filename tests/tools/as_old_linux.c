/*
 * Usage: as_old_linux COMMAND...
 * Runs the command as if on Linux 3.10: later system calls, advice and locks are refused. Where it
 * may mount, /proc/thread-self is gone too.
 */
#include "base/newer_linux.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/mount.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    LAST_CALL = SYS_finit_module,
    LAST_ADVICE = MADV_DODUMP
};

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define SKIP_UNLESS(test, value, count) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, count)
#define SKIP_IF(test, value, count) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, count, 0)
#define FAIL(error) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

static int refuse_later_calls(void)
{
    /* clang-format off */
    struct sock_filter rules[] = {
        LOAD(nr),
        SKIP_UNLESS(BPF_JGT, LAST_CALL, 1), FAIL(ENOSYS),
        SKIP_UNLESS(BPF_JEQ, SYS_madvise, 4),
            LOAD(args[2]), SKIP_UNLESS(BPF_JGT, LAST_ADVICE, 1), FAIL(EINVAL), ALLOW,
        SKIP_UNLESS(BPF_JEQ, SYS_fcntl, 4),
            LOAD(args[1]), SKIP_UNLESS(BPF_JGE, F_OFD_GETLK, 2),
            SKIP_IF(BPF_JGT, F_OFD_SETLKW, 1), FAIL(EINVAL),
        ALLOW,
    };
    /* clang-format on */
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    /* Root needs no such promise, and its tests of set-uid programs could not live with it. */
    if (geteuid() != 0)
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

/* By mounting a link to nowhere over it, in a namespace of our own. */
static void hide_thread_self(void)
{
    char folder[] = "/tmp/as-old-linux-XXXXXX";
    char link[sizeof folder + sizeof "/link"];
    if (unshare(CLONE_NEWNS) != 0 ||
        syscall(SYS_mount, NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 || !mkdtemp(folder))
        return;
    snprintf(link, sizeof link, "%s/link", folder);
    if (symlink("nowhere", link) == 0) {
        long tree = syscall(SYS_open_tree, AT_FDCWD, link,
                            OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_SYMLINK_NOFOLLOW);
        syscall(SYS_move_mount, tree, "", AT_FDCWD, "/proc/thread-self", MOVE_MOUNT_F_EMPTY_PATH);
        unlink(link);
    }
    rmdir(folder);
}

int main(int count, char **words)
{
    hide_thread_self();
    if (count > 1 && refuse_later_calls() == 0)
        execvp(words[1], &words[1]);
    perror("as_old_linux");
    return 1;
}
