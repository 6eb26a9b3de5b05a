#include "unwind/machine.h"

#include "unwind/assembly.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#ifndef _SC_MINSIGSTKSZ
#define _SC_MINSIGSTKSZ 249 /* NOLINT(bugprone-reserved-identifier): that of later versions */
#endif

/* UINTPTR_MAX if libc is too old to know. */
static uintptr_t libcs_signal_frame_size(void)
{
    int error = errno;
    long size = sysconf(_SC_MINSIGSTKSZ);
    errno = error;
    return (uintptr_t)size;
}

#if defined(__x86_64__)

enum {
    SYSCALL_INSTRUCTION_SIZE = 2,
    FRAME_SIZE_WITHOUT_AMX = 4096
};

static const uint8_t places_in_context[REGISTER_COUNT] = {
    REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
    REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};

struct registers registers_of(const ucontext_t *context)
{
    struct registers registers = {.pc = (uintptr_t)context->uc_mcontext.gregs[REG_RIP]};
    for (int i = 0; i < REGISTER_COUNT; i++)
        registers.values[i] = (uintptr_t)context->uc_mcontext.gregs[places_in_context[i]];
    return registers;
}

uintptr_t pc_of(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

uintptr_t stack_pointer_of(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

/* Direct calls have five bytes, and indirect ones start with FF /2 and have two to seven. */
static bool follows_call(uintptr_t address, struct checked_memory *memory)
{
    unsigned char code[sizeof(uintptr_t)];
    uintptr_t word;
    if (!read_checked_word(memory, address - sizeof code, &word))
        return false;
    memcpy(code, &word, sizeof code);
    bool is_call = code[sizeof code - 5] == 0xe8;
    for (size_t i = 1; i + 1 < sizeof code; i++)
        is_call |= code[i] == 0xff && (code[i + 1] & 0x38) == 0x10;
    return is_call;
}

bool undo_call(struct registers *registers, struct checked_memory *memory)
{
    uintptr_t caller;
    if (!read_checked_word(memory, registers->values[STACK_POINTER], &caller) ||
        !follows_call(caller, memory))
        return false;
    registers->pc = caller;
    registers->values[STACK_POINTER] += sizeof caller;
    return true;
}

/* The kernel's frame is a return address, a context with a mask of one word, and the details. */
const ucontext_t *context_of_starting_handler(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    const greg_t word = sizeof word;
    bool is_starting =
        saved[REG_RAX] == 0 && saved[REG_RDX] == saved[REG_RSP] + word &&
        saved[REG_RSI] == saved[REG_RDX] + (greg_t)offsetof(ucontext_t, uc_sigmask) + word;
    return is_starting ? (const ucontext_t *)saved[REG_RDX] : NULL;
}

static bool is_signal_return(uintptr_t address, struct checked_memory *memory)
{
    /* mov $15, %rax; syscall. Its nine bytes are read as two words that overlap. */
    const uintptr_t first_word = 0x0f0000000fc0c748;
    const uintptr_t last_word = 0x050f0000000fc0c7;
    uintptr_t word;
    return read_checked_word(memory, address, &word) && word == first_word &&
           read_checked_word(memory, address + 1, &word) && word == last_word;
}

bool can_be_return_address(uintptr_t address, struct checked_memory *memory)
{
    return follows_call(address, memory) || is_signal_return(address, memory);
}

/* The handler has returned, so the context is on top of the stack. */
bool leave_undescribed_signal_frame(struct registers *registers, struct checked_memory *memory)
{
    const uintptr_t move_size = 7;
    if (!is_signal_return(registers->pc, memory) &&
        !is_signal_return(registers->pc - move_size, memory))
        return false;
    uintptr_t saved = registers->values[STACK_POINTER] + offsetof(ucontext_t, uc_mcontext.gregs);
    bool is_whole = true;
    for (int i = 0; i < REGISTER_COUNT; i++)
        is_whole &= read_checked_word(memory, saved + places_in_context[i] * sizeof(greg_t),
                                      &registers->values[i]);
    registers->pc = is_whole ? registers->values[RETURN_COLUMN] : 0;
    return true;
}

uintptr_t plain_code_address(uintptr_t address)
{
    return address;
}

/* `syscall` leaves the address after itself in rcx, and the kernel has stepped back over it. */
long restarting_call(const ucontext_t *context, uintptr_t *second_argument)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    *second_argument = (uintptr_t)saved[REG_RSI];
    return saved[REG_RCX] == saved[REG_RIP] + SYSCALL_INSTRUCTION_SIZE ? saved[REG_RAX] : -1;
}

void fail_restarting_call(ucontext_t *context, int error)
{
    context->uc_mcontext.gregs[REG_RIP] += SYSCALL_INSTRUCTION_SIZE;
    context->uc_mcontext.gregs[REG_RAX] = -error;
}

/* AMX counts only for programs that ask for it, and the kernel then checks their stacks itself. */
uintptr_t signal_frame_size(void)
{
    uintptr_t size = libcs_signal_frame_size();
    return size < FRAME_SIZE_WITHOUT_AMX ? size : FRAME_SIZE_WITHOUT_AMX;
}

ASSEMBLY_FUNCTION(call_on_stack, "push %rbp\n"
                                 ".cfi_def_cfa_offset 16\n"
                                 ".cfi_offset %rbp, -16\n"
                                 "mov %rsp, %rbp\n"
                                 ".cfi_def_cfa_register %rbp\n"
                                 "mov %rdx, %rsp\n"
                                 "call *%rsi\n"
                                 "leave\n"
                                 ".cfi_def_cfa %rsp, 8\n"
                                 "ret\n");

ASSEMBLY_FUNCTION(save_registers, "mov (%rsp), %rax\n"
                                  "mov %rax, (%rdi)\n"
                                  "mov %rbx, 8 + 3 * 8(%rdi)\n"
                                  "mov %rbp, 8 + 6 * 8(%rdi)\n"
                                  "lea 8(%rsp), %rax\n"
                                  "mov %rax, 8 + 7 * 8(%rdi)\n"
                                  "mov %r12, 8 + 12 * 8(%rdi)\n"
                                  "mov %r13, 8 + 13 * 8(%rdi)\n"
                                  "mov %r14, 8 + 14 * 8(%rdi)\n"
                                  "mov %r15, 8 + 15 * 8(%rdi)\n"
                                  "ret\n");

#else

struct registers registers_of(const ucontext_t *context)
{
    struct registers registers = {.pc = context->uc_mcontext.pc};
    for (int i = 0; i < STACK_POINTER; i++)
        registers.values[i] = context->uc_mcontext.regs[i];
    registers.values[STACK_POINTER] = context->uc_mcontext.sp;
    return registers;
}

uintptr_t pc_of(const ucontext_t *context)
{
    return context->uc_mcontext.pc;
}

uintptr_t stack_pointer_of(const ucontext_t *context)
{
    return context->uc_mcontext.sp;
}

bool undo_call(struct registers *registers, struct checked_memory *memory)
{
    (void)memory;
    uintptr_t caller = plain_code_address(registers->values[30]);
    if (caller == registers->pc)
        return false;
    registers->pc = caller;
    return true;
}

bool can_be_return_address(uintptr_t address, struct checked_memory *memory)
{
    (void)memory;
    return address % sizeof(uint32_t) == 0;
}

/* The kernel's frame is the details, and then the context. */
const ucontext_t *context_of_starting_handler(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
    bool is_starting =
        saved->regs[1] == saved->sp && saved->regs[2] == saved->sp + sizeof(siginfo_t);
    return is_starting ? (const ucontext_t *)saved->regs[2] : NULL;
}

bool leave_undescribed_signal_frame(struct registers *registers, struct checked_memory *memory)
{
    const uintptr_t sigreturn = 0xd4000001d2801168; /* mov x8, #139; svc #0 */
    uintptr_t code;
    if (!read_checked_word(memory, registers->pc, &code) || code != sigreturn)
        return false;
    /* x0 to x30, sp and pc are saved in a row. */
    uintptr_t saved = registers->values[STACK_POINTER] + sizeof(siginfo_t) +
                      offsetof(ucontext_t, uc_mcontext.regs);
    for (size_t i = 0; i <= REGISTER_COUNT; i++) {
        uintptr_t *value = i < REGISTER_COUNT ? &registers->values[i] : &registers->pc;
        if (!read_checked_word(memory, saved + i * sizeof *value, value))
            registers->pc = 0;
    }
    return true;
}

uintptr_t plain_code_address(uintptr_t address)
{
    register uintptr_t link __asm__("x30") = address;
    __asm__("hint 7" : "+r"(link)); /* xpaclri, which older CPUs pass over */
    return link;
}

/* Here a call that restarts looks just like one that has yet to be made. */
long restarting_call(const ucontext_t *context, uintptr_t *second_argument)
{
    *second_argument = context->uc_mcontext.regs[1];
    return -1;
}

void fail_restarting_call(ucontext_t *context, int error)
{
    (void)context;
    (void)error;
}

uintptr_t signal_frame_size(void)
{
    const uintptr_t size_without_sve = 5120;
    uintptr_t size = libcs_signal_frame_size();
    return size == UINTPTR_MAX ? size_without_sve : size;
}

ASSEMBLY_FUNCTION(call_on_stack, "stp x29, x30, [sp, -16]!\n"
                                 ".cfi_def_cfa_offset 16\n"
                                 ".cfi_offset x29, -16\n"
                                 ".cfi_offset x30, -8\n"
                                 "mov x29, sp\n"
                                 ".cfi_def_cfa_register x29\n"
                                 "mov sp, x2\n"
                                 "blr x1\n"
                                 "mov sp, x29\n"
                                 "ldp x29, x30, [sp], 16\n"
                                 ".cfi_def_cfa sp, 0\n"
                                 ".cfi_restore x29\n"
                                 ".cfi_restore x30\n"
                                 "ret\n");

ASSEMBLY_FUNCTION(save_registers, "str x30, [x0]\n"
                                  "stp x19, x20, [x0, 8 + 19 * 8]\n"
                                  "stp x21, x22, [x0, 8 + 21 * 8]\n"
                                  "stp x23, x24, [x0, 8 + 23 * 8]\n"
                                  "stp x25, x26, [x0, 8 + 25 * 8]\n"
                                  "stp x27, x28, [x0, 8 + 27 * 8]\n"
                                  "stp x29, x30, [x0, 8 + 29 * 8]\n"
                                  "mov x1, sp\n"
                                  "str x1, [x0, 8 + 31 * 8]\n"
                                  "ret\n");

#endif
