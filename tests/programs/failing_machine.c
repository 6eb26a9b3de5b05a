/*
 * A preloaded library that fails one call of a kind, or that one and all after it.
 * FAIL_CALLS is "allocate", "read" or "write", FAIL_AT counts from 1, and FAIL_ONWARDS may be set.
 * Without FAIL_AT nothing fails, and the number of calls goes to standard error at the end.
 */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc's own names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static const char *failing_kind;
static long failing_call;
static bool fails_onwards;
static atomic_long calls;

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("FAIL_AT");
    failing_kind = getenv("FAIL_CALLS");
    failing_call = number ? strtol(number, NULL, 10) : 0;
    fails_onwards = getenv("FAIL_ONWARDS") != NULL;
}

__attribute__((destructor)) static void finish(void)
{
    if (failing_call == 0)
        fprintf(stderr, "%ld\n", atomic_load(&calls));
}

static bool must_fail(const char *kind, int error)
{
    if (!failing_kind || strcmp(kind, failing_kind) != 0)
        return false;
    long call = atomic_fetch_add(&calls, 1) + 1;
    if (failing_call == 0 || call < failing_call || (call > failing_call && !fails_onwards))
        return false;
    errno = error;
    return true;
}

void *malloc(size_t size)
{
    return must_fail("allocate", ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return must_fail("allocate", ENOMEM) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return must_fail("allocate", ENOMEM) ? NULL : __libc_realloc(memory, size);
}

ssize_t read(int fd, void *bytes, size_t size)
{
    return must_fail("read", EIO) ? -1 : syscall(SYS_read, fd, bytes, size);
}

ssize_t pread(int fd, void *bytes, size_t size, off_t offset)
{
    return must_fail("read", EIO) ? -1 : syscall(SYS_pread64, fd, bytes, size, offset);
}

ssize_t pread64(int fd, void *bytes, size_t size, off64_t offset)
{
    return pread(fd, bytes, size, offset);
}

ssize_t write(int fd, const void *bytes, size_t size)
{
    return must_fail("write", ENOSPC) ? -1 : syscall(SYS_write, fd, bytes, size);
}

ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    return must_fail("write", ENOSPC) ? -1 : syscall(SYS_pwrite64, fd, bytes, size, offset);
}

ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t offset)
{
    return pwrite(fd, bytes, size, offset);
}
