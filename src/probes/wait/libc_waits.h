/* The functions that the wait probe stands in front of. */
#ifndef TDFT_PROBES_WAIT_LIBC_WAITS_H
#define TDFT_PROBES_WAIT_LIBC_WAITS_H

#include "base/atomic.h"
#include "probes/common/interpose.h"

#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* Types in which the C libraries differ. */
#ifdef __GLIBC__
typedef __SOCKADDR_ARG socket_address;
typedef __CONST_SOCKADDR_ARG const_socket_address;
typedef int batch_flags;
#if __GLIBC_MINOR__ < 21
typedef const struct timespec batch_timeout;
#else
typedef struct timespec batch_timeout;
#endif
#else
typedef struct sockaddr *socket_address;
typedef const struct sockaddr *const_socket_address;
typedef unsigned batch_flags;
typedef struct timespec batch_timeout;
#endif

#pragma GCC visibility push(default)
/* NOLINTBEGIN(bugprone-reserved-identifier): what _FORTIFY_SOURCE calls */
int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t room);
ssize_t __recv_chk(int fd, void *bytes, size_t size, size_t room, int flags);
ssize_t __recvfrom_chk(int fd, void *bytes, size_t size, size_t room, int flags,
                       socket_address address, socklen_t *address_size);
void __longjmp_chk(jmp_buf place, int value);
/* NOLINTEND(bugprone-reserved-identifier) */
#pragma GCC visibility pop

/* clang-format off */
#define EACH_WAIT_FUNCTION(X) \
    X(pthread_mutex_lock) X(pthread_mutex_trylock) X(pthread_mutex_timedlock) \
    X(pthread_mutex_clocklock) X(pthread_mutex_unlock) \
    X(pthread_rwlock_rdlock) X(pthread_rwlock_tryrdlock) X(pthread_rwlock_timedrdlock) \
    X(pthread_rwlock_clockrdlock) X(pthread_rwlock_wrlock) X(pthread_rwlock_trywrlock) \
    X(pthread_rwlock_timedwrlock) X(pthread_rwlock_clockwrlock) X(pthread_rwlock_unlock) \
    X(pthread_cond_wait) X(pthread_cond_timedwait) X(pthread_cond_clockwait) \
    X(mtx_lock) X(mtx_trylock) X(mtx_timedlock) X(mtx_unlock) X(cnd_wait) X(cnd_timedwait) \
    X(sem_wait) X(sem_timedwait) X(sem_clockwait) X(pthread_barrier_wait) X(pthread_once) \
    X(pthread_join) X(pthread_timedjoin_np) X(pthread_clockjoin_np) X(thrd_join) \
    X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep) X(thrd_sleep) \
    X(pause) X(sigwait) X(sigwaitinfo) X(sigtimedwait) \
    X(poll) X(__poll_chk) X(select) X(epoll_wait) X(wait) X(waitpid) X(waitid) X(wait3) X(wait4) \
    X(recv) X(__recv_chk) X(recvfrom) X(__recvfrom_chk) X(recvmsg) X(recvmmsg) \
    X(send) X(sendto) X(sendmsg) X(sendmmsg) X(accept) X(accept4) X(connect) X(flock) \
    X(lockf) X(fsync) X(fdatasync) X(system) X(pclose) \
    X(longjmp) X(_longjmp) X(siglongjmp) X(__longjmp_chk) X(pthread_setname_np)
/* clang-format on */

struct wait_functions {
    EACH_WAIT_FUNCTION(DECLARE_REAL)
};

enum wait_probe_state {
    WAIT_PROBE_UNSTARTED,
    WAIT_PROBE_OFF,
    WAIT_PROBE_ON
};

extern INTERNAL struct wait_functions libc;
extern INTERNAL enum wait_probe_state wait_probe_state;

enum wait_probe_state start_wait_probe(void);

/* Call this before using `libc`. */
static inline bool wait_probe_is_on(void)
{
    enum wait_probe_state state = LOAD_ACQUIRE(wait_probe_state);
    return (state == WAIT_PROBE_UNSTARTED ? start_wait_probe() : state) == WAIT_PROBE_ON;
}

/* True if libc will not refuse it. Some calls check that even if they need not wait. */
static inline bool is_valid_deadline(clockid_t clock, const struct timespec *deadline)
{
    return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && deadline &&
           deadline->tv_nsec >= 0 && deadline->tv_nsec < 1000000000;
}

#endif
