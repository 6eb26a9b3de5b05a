/*
 * Functions that some C libraries do not declare. Their wrappers are withdrawn where they lack
 * them.
 */
#ifndef TDFT_PROBES_COMMON_NEWER_LIBC_H
#define TDFT_PROBES_COMMON_NEWER_LIBC_H

#include "base/c11_threads.h"

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/uio.h>

struct statx;

#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-redundant-declaration) */
void *reallocarray(void *block, size_t count, size_t size);
void *pvalloc(size_t size);
int pkey_mprotect(void *address, size_t size, int protection, int key);

int close_range(unsigned first, unsigned last, int flags);
void closefrom(int first);
ssize_t preadv2(int fd, const struct iovec *parts, int count, off_t offset, int flags);
ssize_t pwritev2(int fd, const struct iovec *parts, int count, off_t offset, int flags);
ssize_t copy_file_range(int from, off_t *from_at, int to, off_t *to_at, size_t size,
                        unsigned flags);
int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status);
int execveat(int folder, const char *path, char *const words[], char *const variables[], int flags);
#ifdef __GLIBC__
int fcntl64(int fd, int command, ...);
ssize_t preadv64v2(int fd, const struct iovec *parts, int count, off_t offset, int flags);
ssize_t pwritev64v2(int fd, const struct iovec *parts, int count, off_t offset, int flags);
#endif

sighandler_t sysv_signal(int number, sighandler_t handler);
int epoll_pwait2(int fd, struct epoll_event *events, int limit, const struct timespec *timeout,
                 const sigset_t *mask);
int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until);
int pthread_rwlock_clockrdlock(pthread_rwlock_t *lock, clockid_t clock,
                               const struct timespec *until);
int pthread_rwlock_clockwrlock(pthread_rwlock_t *lock, clockid_t clock,
                               const struct timespec *until);
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *until);
int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                         const struct timespec *until);
int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *until);
/* NOLINTEND(readability-redundant-declaration) */
#pragma GCC visibility pop

#endif
