#include "probes/handover.h"
#include "probes/interpose.h"
#include "ut_probe_dl.h"

#include <sys/prctl.h>
#include <sys/syscall.h>

static struct {
    uint64_t run_token;
    int seccomp_mode;
} at_start;

__attribute__((constructor)) static void note_start(void)
{
    struct slice run = slice_of(getenv("TDFTRACE_RUN"));
    slice_to_decimal(slice_take_until(&run, ':'), &at_start.run_token);
    at_start.seccomp_mode = prctl(PR_GET_SECCOMP);
}

/* With bare system calls, since libc's are cancellation points and dlopen is none. */
static void send_file(int fd)
{
    struct handover_address address = handover_address(at_start.run_token);
    int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return;
    struct handover_message message;
    handover_message_init(&message);
    struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    *control = (struct cmsghdr){CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &fd, sizeof fd);
    if (syscall(SYS_connect, connection, &address.name, address.size) == 0 &&
        peer_is(connection, geteuid()))
        syscall(SYS_sendmsg, connection, &message.header, MSG_NOSIGNAL);
    syscall(SYS_close, connection);
}

/* A program that has since shut itself into a sandbox may not be allowed sockets. */
__attribute__((noinline)) static void hand_over(const char *path)
{
    int error = errno;
    if (at_start.run_token && path && strchr(path, '/') &&
        prctl(PR_GET_SECCOMP) == at_start.seccomp_mode) {
        int fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (fd >= 0) {
            send_file(fd);
            syscall(SYS_close, fd);
        }
    }
    errno = error;
}

/*
 * dlopen finds RUNPATH and $ORIGIN by its return address, so it has to be reached by a jump. That
 * is why its result is not recorded.
 */
#ifdef __clang__
#define JUMP_TO __attribute__((musttail)) return
#else
#define JUMP_TO return
__attribute__((optimize("O2", "optimize-sibling-calls")))
#endif
EXPORTED void *dlopen(const char *path, int flags)
{
    if (probe_is_on(PROBE_DL)) {
        note_code(CALLER);
        Trc_Dl_opening(path, flags, CALLER);
    }
    if (probe_is_on(PROBE_MEM | PROBE_CPU | PROBE_DL))
        hand_over(path);
    JUMP_TO real.dlopen(path, flags);
}

EXPORTED int dlclose(void *handle)
{
    bool is_on = probe_is_on(PROBE_DL);
    if (is_on)
        Trc_Dl_close_Entry(handle);
    int result = real.dlclose(handle);
    forget_code();
    if (is_on)
        Trc_Dl_close_Exit(result);
    return result;
}
