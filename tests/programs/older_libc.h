/* What test programs use of newer C libraries, for those that lack it. */
#ifndef TDFT_TESTS_OLDER_LIBC_H
#define TDFT_TESTS_OLDER_LIBC_H

#include <linux/seccomp.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __GLIBC__
#define HAS_GLIBC(minor) (__GLIBC_MINOR__ >= (minor))
#define LACKS_IN_GLIBC(minor) (__GLIBC_MINOR__ < (minor))
#else
#define HAS_GLIBC(minor) 0
#define LACKS_IN_GLIBC(minor) 0
#endif

#define HAS_C11_THREADS !LACKS_IN_GLIBC(28)
#if HAS_C11_THREADS
#include <threads.h>
#endif

#if LACKS_IN_GLIBC(26)
#define reallocarray(block, count, size) realloc(block, (count) * (size))
#endif
#if LACKS_IN_GLIBC(30)
#define gettid() ((pid_t)syscall(SYS_gettid))
#endif
#if LACKS_IN_GLIBC(34)
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _Fork() ((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0))
#endif

#ifndef MAP_FIXED_NOREPLACE
#define MAP_FIXED_NOREPLACE 0x100000
#endif
#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif
#if defined(__x86_64__) && !defined(SYS_seccomp)
#define SYS_seccomp 317
#endif
#ifndef SECCOMP_RET_KILL_PROCESS
#define SECCOMP_RET_KILL_PROCESS 0x80000000U
#endif

#endif
