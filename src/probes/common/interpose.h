/* What every wrapper needs: which probes are on, and the functions that it stands in front of. */
#ifndef TDFT_PROBES_COMMON_INTERPOSE_H
#define TDFT_PROBES_COMMON_INTERPOSE_H

#include "probes/common/libc_names.h"
#include "probes/common/newer_libc.h"
#include "probes/common/probe_names.h"

#include <dirent.h>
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
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

#define EXPORTED __attribute__((visibility("default")))
#define INTERNAL __attribute__((visibility("hidden"))) /* saves an instruction at each use */
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define THREAD_LOCAL static PER_THREAD
#define CALLER __builtin_return_address(0)

/* For two names of one function. */
#define SAME_AS(function, name)                                                                    \
    __asm__(".globl " #name "\n.type " #name ", %function\n.set " #name ", " #function)

/* clang-format off */
#define EACH_WRAPPED(X) EACH_WRAPPED_IN_GLIBC(X) \
    X(malloc) X(calloc) X(realloc) X(reallocarray) X(free) X(posix_memalign) X(aligned_alloc) \
    X(memalign) X(valloc) X(pvalloc) X(strdup) X(strndup) X(wcsdup) X(__libc_malloc) \
    X(__libc_calloc) X(__libc_realloc) X(__libc_free) X(__libc_memalign) X(__libc_valloc) \
    X(__libc_pvalloc) \
    X(mmap) X(munmap) X(mremap) X(mprotect) X(pkey_mprotect) X(madvise) \
    X(open) X(__open_2) X(openat) X(__openat_2) X(creat) X(mkstemp) X(mkostemp) X(mkstemps) \
    X(mkostemps) X(opendir) X(closedir) X(close) X(close_range) X(closefrom) X(dup) X(dup2) \
    X(dup3) X(fcntl) X(fopen) X(freopen) X(tmpfile) X(fclose) \
    X(read) X(__read_chk) X(pread) X(__pread_chk) X(readv) X(preadv) X(preadv2) X(write) \
    X(pwrite) X(writev) X(pwritev) X(pwritev2) X(sendfile) X(copy_file_range) X(splice) \
    X(stat) X(lstat) X(fstat) X(fstatat) X(statx) X(unlink) X(unlinkat) X(remove) \
    X(execve) X(execv) X(execvp) X(execvpe) X(fexecve) X(execveat) X(_exit) \
    X(dlopen) X(dlclose) X(dl_iterate_phdr) \
    X(sigaction) X(signal) X(kill) X(raise) X(sigqueue) X(pthread_kill) X(pthread_create) \
    X(sigprocmask) X(pthread_sigmask)

/* In musl the names with 64 are macros, or gone. */
#ifdef __GLIBC__
#define EACH_WRAPPED_IN_GLIBC(X) \
    X(mmap64) X(open64) X(__open64_2) X(openat64) X(__openat64_2) X(creat64) X(mkstemp64) \
    X(mkostemp64) X(mkstemps64) X(mkostemps64) X(fcntl64) X(fopen64) X(freopen64) X(tmpfile64) \
    X(pread64) X(__pread64_chk) X(preadv64) X(preadv64v2) X(pwrite64) X(pwritev64) X(pwritev64v2) \
    X(sendfile64) X(stat64) X(lstat64) X(fstat64) X(fstatat64) X(__xstat) X(__xstat64) \
    X(__lxstat) X(__lxstat64) X(__fxstat) X(__fxstat64) X(__fxstatat) X(__fxstatat64)
#else
#define EACH_WRAPPED_IN_GLIBC(X)
#endif
/* clang-format on */

#define DECLARE_REAL(name)                                                                         \
    __typeof__(&(name)) name; /* NOLINT(bugprone-macro-parentheses): a member */

struct real_functions {
    EACH_WRAPPED(DECLARE_REAL)
};

extern INTERNAL struct real_functions real;
extern INTERNAL int active_probes; /* negative until `real` is filled in */

int start_probes(void);

/* Call this before using `real`. Wrappers can run before any constructor has. */
static inline bool probe_is_on(enum probe probe)
{
    int active = __atomic_load_n(&active_probes, __ATOMIC_ACQUIRE);
    return (unsigned)(active < 0 ? start_probes() : active) & probe;
}

struct code_range {
    uintptr_t start;
    uintptr_t size;
};

static inline bool range_holds(const struct code_range *range, const void *address)
{
    return (uintptr_t)address - range->start < range->size;
}

/* The object that this thread last noted. It holds while the generation is the present one. */
struct noted_code {
    struct code_range range;
    unsigned generation;
    bool is_runtime_library;
};

extern PER_THREAD struct noted_code noted_code;
extern INTERNAL unsigned code_generation;

void note_other_code(const void *address);

/* Records the object that holds this code, if that is new. Safe in a signal handler. */
static inline void note_code(const void *address)
{
    if (!range_holds(&noted_code.range, address) ||
        noted_code.generation != __atomic_load_n(&code_generation, __ATOMIC_ACQUIRE))
        note_other_code(address);
}

/* After dlclose and fork, when what was said may no longer hold. */
void forget_code(void);

#endif
