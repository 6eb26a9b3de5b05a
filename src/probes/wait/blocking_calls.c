/* Calls that wait in the kernel. The file probe's wrappers cover read and write. */
#include "probes/wait/waiting.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): declarations */
#define WAITING(type, name, kind, parameters, arguments)                                           \
    EXPORTED type name parameters                                                                  \
    {                                                                                              \
        return WAITED(kind, 0, 0, libc.name arguments);                                            \
    }

#define BLOCKING(type, name, kind, fd, can_block, parameters, arguments)                           \
    EXPORTED type name parameters                                                                  \
    {                                                                                              \
        return MAYBE_WAITED(can_block, kind, fd, libc.name arguments);                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define ON_SOCKET(type, name, kind, parameters, arguments)                                         \
    BLOCKING(type, name, kind, fd, !(flags & MSG_DONTWAIT), parameters, arguments)
#define FOR_CHILD(type, name, parameters, arguments)                                               \
    BLOCKING(type, name, WAIT_CHILD, -1, !(options & WNOHANG), parameters, arguments)

/* clang-format off */
WAITING(unsigned, sleep, WAIT_SLEEP, (unsigned seconds), (seconds))
WAITING(int, usleep, WAIT_SLEEP, (useconds_t microseconds), (microseconds))
WAITING(int, nanosleep, WAIT_SLEEP, (const struct timespec *length, struct timespec *left),
        (length, left))
WAITING(int, thrd_sleep, WAIT_SLEEP, (const struct timespec *length, struct timespec *left),
        (length, left))
WAITING(int, clock_nanosleep, WAIT_SLEEP,
        (clockid_t clock, int flags, const struct timespec *time, struct timespec *left),
        (clock, flags, time, left))

WAITING(int, pause, WAIT_SIGNAL, (void), ())
WAITING(int, sigwait, WAIT_SIGNAL, (const sigset_t *set, int *number), (set, number))
WAITING(int, sigwaitinfo, WAIT_SIGNAL, (const sigset_t *set, siginfo_t *info), (set, info))
WAITING(int, sigtimedwait, WAIT_SIGNAL,
        (const sigset_t *set, siginfo_t *info, const struct timespec *timeout),
        (set, info, timeout))

/* NOLINTBEGIN(bugprone-reserved-identifier): they are libc's */
BLOCKING(int, poll, WAIT_POLL, -1, timeout_ms != 0,
         (struct pollfd *fds, nfds_t count, int timeout_ms), (fds, count, timeout_ms))
BLOCKING(int, __poll_chk, WAIT_POLL, -1, timeout_ms != 0,
         (struct pollfd *fds, nfds_t count, int timeout_ms, size_t room),
         (fds, count, timeout_ms, room))
BLOCKING(int, select, WAIT_POLL, -1, true,
         (int count, fd_set *in, fd_set *out, fd_set *other, struct timeval *timeout),
         (count, in, out, other, timeout))
BLOCKING(int, epoll_wait, WAIT_POLL, fd, timeout_ms != 0,
         (int fd, struct epoll_event *events, int limit, int timeout_ms),
         (fd, events, limit, timeout_ms))

BLOCKING(pid_t, wait, WAIT_CHILD, -1, true, (int *status), (status))
FOR_CHILD(pid_t, waitpid, (pid_t pid, int *status, int options), (pid, status, options))
FOR_CHILD(int, waitid, (idtype_t type, id_t id, siginfo_t *info, int options),
          (type, id, info, options))
FOR_CHILD(pid_t, wait3, (int *status, int options, struct rusage *usage), (status, options, usage))
FOR_CHILD(pid_t, wait4, (pid_t pid, int *status, int options, struct rusage *usage),
          (pid, status, options, usage))

ON_SOCKET(ssize_t, recv, WAIT_READ, (int fd, void *bytes, size_t size, int flags),
          (fd, bytes, size, flags))
ON_SOCKET(ssize_t, __recv_chk, WAIT_READ,
          (int fd, void *bytes, size_t size, size_t room, int flags),
          (fd, bytes, size, room, flags))
ON_SOCKET(ssize_t, recvfrom, WAIT_READ,
          (int fd, void *bytes, size_t size, int flags, socket_address from, socklen_t *length),
          (fd, bytes, size, flags, from, length))
ON_SOCKET(ssize_t, __recvfrom_chk, WAIT_READ,
          (int fd, void *bytes, size_t size, size_t room, int flags, socket_address from,
           socklen_t *length),
          (fd, bytes, size, room, flags, from, length))
ON_SOCKET(ssize_t, recvmsg, WAIT_READ, (int fd, struct msghdr *message, int flags),
          (fd, message, flags))
ON_SOCKET(int, recvmmsg, WAIT_READ,
          (int fd, struct mmsghdr *messages, unsigned count, batch_flags flags,
           batch_timeout *timeout),
          (fd, messages, count, flags, timeout))
/* NOLINTEND(bugprone-reserved-identifier) */

ON_SOCKET(ssize_t, send, WAIT_WRITE, (int fd, const void *bytes, size_t size, int flags),
          (fd, bytes, size, flags))
ON_SOCKET(ssize_t, sendto, WAIT_WRITE,
          (int fd, const void *bytes, size_t size, int flags, const_socket_address to,
           socklen_t length),
          (fd, bytes, size, flags, to, length))
ON_SOCKET(ssize_t, sendmsg, WAIT_WRITE, (int fd, const struct msghdr *message, int flags),
          (fd, message, flags))
ON_SOCKET(int, sendmmsg, WAIT_WRITE,
          (int fd, struct mmsghdr *messages, unsigned count, batch_flags flags),
          (fd, messages, count, flags))

BLOCKING(int, accept, WAIT_ACCEPT, fd, true, (int fd, socket_address from, socklen_t *length),
         (fd, from, length))
BLOCKING(int, accept4, WAIT_ACCEPT, fd, true,
         (int fd, socket_address from, socklen_t *length, int flags), (fd, from, length, flags))
BLOCKING(int, connect, WAIT_CONNECT, fd, true, (int fd, const_socket_address to, socklen_t length),
         (fd, to, length))
BLOCKING(int, flock, WAIT_FILE_LOCK, fd, !(operation & (LOCK_NB | LOCK_UN)),
         (int fd, int operation), (fd, operation))
BLOCKING(int, lockf, WAIT_FILE_LOCK, fd, command == F_LOCK, (int fd, int command, off_t size),
         (fd, command, size))
#ifdef __GLIBC__
SAME_AS(lockf, lockf64);
#endif
BLOCKING(int, fsync, WAIT_WRITE, fd, true, (int fd), (fd))
BLOCKING(int, fdatasync, WAIT_WRITE, fd, true, (int fd), (fd))
BLOCKING(int, system, WAIT_CHILD, -1, true, (const char *command), (command))
BLOCKING(int, pclose, WAIT_CHILD, -1, true, (FILE *pipe), (pipe))
/* clang-format on */
