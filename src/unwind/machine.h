/* The registers of an interrupted thread, by their DWARF numbers. */
#ifndef TDFT_UNWIND_MACHINE_H
#define TDFT_UNWIND_MACHINE_H

#include "unwind/checked_memory.h"

#include <ucontext.h>

enum {
#if defined(__x86_64__)
    FRAME_POINTER = 6,
    STACK_POINTER = 7,
    RETURN_COLUMN = 16,
    REGISTER_COUNT = 17,
    /* Whether a description that covers a handler's return can be believed. glibc's can. */
    TRUSTS_DESCRIBED_SIGNAL_FRAMES = true
#elif defined(__aarch64__)
    FRAME_POINTER = 29,
    RETURN_COLUMN = 30,
    STACK_POINTER = 31,
    REGISTER_COUNT = 32,
    TRUSTS_DESCRIBED_SIGNAL_FRAMES = false
#else
#error "the probes need x86-64 or aarch64"
#endif
};

struct registers {
    uintptr_t pc;
    uintptr_t values[REGISTER_COUNT];
};

struct registers registers_of(const ucontext_t *context);
uintptr_t pc_of(const ucontext_t *context);
uintptr_t stack_pointer_of(const ucontext_t *context);

/* For a function that has yet to run an instruction. False if it was not reached by a call. */
bool undo_call(struct registers *registers, struct checked_memory *memory);

/* False if neither a call nor the start of a signal handler could have left it. */
bool can_be_return_address(uintptr_t address, struct checked_memory *memory);

/* Those that a call preserves, as they will be once this one has returned. It sets no others. */
void save_registers(struct registers *registers);

/* If the thread is about to start a signal handler, the context that it was given. Else null. */
const ucontext_t *context_of_starting_handler(const ucontext_t *context);

/* If a handler returns to code with no description, replaces the registers with those it saved. */
bool leave_undescribed_signal_frame(struct registers *registers, struct checked_memory *memory);

/* Without the signature that pointer authentication adds. */
uintptr_t plain_code_address(uintptr_t address);

/* The system call that the kernel has set up to run again after the handler, or -1. */
long restarting_call(const ucontext_t *context, uintptr_t *second_argument);
/* Makes that call return the error instead. */
void fail_restarting_call(ucontext_t *context, int error);

/* The most that the kernel pushes on a stack to run a handler. */
uintptr_t signal_frame_size(void);

void call_on_stack(void *argument, void (*function)(void *), void *top);

#endif
