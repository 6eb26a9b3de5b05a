/*
 * INVARIANT(condition) states what only a bug of ours can make false. It is not for input, nor for
 * the content of a shared file, which others can corrupt. The condition must have no side effects,
 * since it is evaluated only under -DTDFTRACE_CHECKS.
 */
#ifndef TDFT_BASE_INVARIANT_H
#define TDFT_BASE_INVARIANT_H

#ifdef TDFTRACE_CHECKS

#include <string.h>
#include <unistd.h>

/* Not assert, which allocates and locks: this may run in a signal handler or inside malloc. */
__attribute__((cold)) static inline _Noreturn void invariant_failed(const char *message)
{
    (void)!write(STDERR_FILENO, message, strlen(message));
    __builtin_trap();
}

#define INVARIANT_QUOTE(text) #text
#define INVARIANT_PLACE(line) __FILE__ ":" INVARIANT_QUOTE(line)
#define INVARIANT(condition)                                                                       \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : invariant_failed(INVARIANT_PLACE(__LINE__) ": broken invariant: " #condition "\n"))

#else

/* Not sizeof, under which Clang calls a function that only invariants use unneeded. */
#define INVARIANT(condition) ((void)(0 && (condition)))

#endif

#endif
