/*
 * Numbers that the headers of Linux 3.10 and glibc 2.17 lack. The running kernel may have them all
 * the same, so each user asks it, and has a way round.
 */
#ifndef TDFT_BASE_NEWER_LINUX_H
#define TDFT_BASE_NEWER_LINUX_H

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#if defined(__x86_64__) && !defined(SYS_seccomp)
#define SYS_seccomp 317
#endif
#if defined(__x86_64__) && !defined(SYS_getrandom)
#define SYS_getrandom 318
#endif
#if defined(__x86_64__) && !defined(SYS_memfd_create)
#define SYS_memfd_create 319
#endif
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif

#ifndef CLOSE_RANGE_UNSHARE
#define CLOSE_RANGE_UNSHARE 2
#endif
#ifndef F_OFD_GETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#define F_OFD_SETLKW 38
#endif
#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif
#ifndef MFD_CLOEXEC
#define MFD_CLOEXEC 1
#endif
#ifndef MREMAP_DONTUNMAP
#define MREMAP_DONTUNMAP 4
#endif
#ifndef O_TMPFILE
#define O_TMPFILE (020000000 | O_DIRECTORY)
#endif

#endif
