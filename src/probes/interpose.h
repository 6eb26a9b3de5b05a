/* What every wrapper needs: which probes are on, and the functions that it stands in front of. */
#ifndef TDFT_PROBES_INTERPOSE_H
#define TDFT_PROBES_INTERPOSE_H

#include "probes/probe_names.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define THREAD_LOCAL static __thread __attribute__((tls_model("initial-exec")))
#define CALLER __builtin_return_address(0)

/* With 64-bit offsets, libc has several names for one function. */
#define SAME_AS(function, name)                                                                    \
    __asm__(".globl " #name "\n.type " #name ", %function\n.set " #name ", " #function)

/* clang-format off */
#define EACH_WRAPPED(X) \
    X(malloc) X(calloc) X(realloc) X(free) X(posix_memalign) X(aligned_alloc) X(memalign) X(valloc) \
    X(pvalloc) X(strdup) X(strndup) X(mmap) X(munmap) X(mremap) X(mprotect) X(madvise) X(open) \
    X(openat) X(creat) X(fopen) X(fclose) X(close) X(read) X(pread) X(write) X(pwrite) X(stat) \
    X(lstat) X(fstatat) X(statx) X(unlink) X(unlinkat) X(dlopen) X(dlclose) X(dl_iterate_phdr) \
    X(sigaction) X(signal) X(kill) X(raise) X(sigqueue) X(pthread_kill) X(pthread_create)
/* clang-format on */

#define DECLARE_REAL(name)                                                                         \
    __typeof__(&(name)) name; /* NOLINT(bugprone-macro-parentheses): a member */

struct real_functions {
    EACH_WRAPPED(DECLARE_REAL)
};

extern struct real_functions real;
extern int active_probes; /* negative until `real` is filled in */

int start_probes(void);

/* Call this before using `real`. Wrappers can run before any constructor has. */
static inline bool probe_is_on(enum probe probe)
{
    int active = __atomic_load_n(&active_probes, __ATOMIC_ACQUIRE);
    return (unsigned)(active < 0 ? start_probes() : active) & probe;
}

/* Records the object that holds this code, if that is new. Safe in a signal handler. */
void note_code(const void *address);

/* After dlclose and fork, when what was said may no longer hold. */
void forget_code(void);

#endif
