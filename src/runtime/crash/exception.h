/* The C++ exception that a thread is handling, as libstdc++ and libc++abi lay it out. */
#ifndef TDFT_RUNTIME_CRASH_EXCEPTION_H
#define TDFT_RUNTIME_CRASH_EXCEPTION_H

#include "layout/crash_ledger.h"
#include "unwind/machine.h"

/* At the start, so that a seccomp filter that comes later can be told. */
void exception_prepare(void);

/*
 * For the calling thread, which has aborted with these registers. With `wants_text`, what() is
 * called, in a copy of the process.
 */
void describe_exception(struct crash_cause *cause, const struct registers *registers,
                        bool wants_text);

#endif
