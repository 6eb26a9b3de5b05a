#include "signals/handler_frame.h"

#include "base/kernel_call.h"
#include "base/pages.h"
#include "unwind/assembly.h"
#include "unwind/machine.h"

#include <stddef.h>
#include <string.h>
#include <sys/syscall.h>

enum {
    FRAME_ALIGNMENT = 64
};

struct handler_halves handler_halves;

#if defined(__x86_64__)

enum {
    RED_ZONE = 128,
    RETURN_ADDRESS_SIZE = 8,
    HAS_RESTORER = 0x04000000
};

ASSEMBLY_FUNCTION(two_part_handler, "endbr64\n"
                                    "mov %rsp, %rcx\n"
                                    "push %rdi\n"
                                    ".cfi_adjust_cfa_offset 8\n"
                                    "push %rsi\n"
                                    ".cfi_adjust_cfa_offset 8\n"
                                    "push %rdx\n"
                                    ".cfi_adjust_cfa_offset 8\n"
                                    "call *handler_halves(%rip)\n"
                                    "mov %rdx, %rcx\n"
                                    "pop %rdx\n"
                                    ".cfi_adjust_cfa_offset -8\n"
                                    "pop %rsi\n"
                                    ".cfi_adjust_cfa_offset -8\n"
                                    "pop %rdi\n"
                                    ".cfi_adjust_cfa_offset -8\n"
                                    "add %rax, %rsi\n"
                                    "add %rax, %rdx\n"
                                    "add %rax, %rsp\n"
                                    "jmp *handler_halves + 8(%rip)\n");

__attribute__((visibility("hidden"))) void return_from_signal(void);
ASSEMBLY_FUNCTION(return_from_signal, ".cfi_undefined %rip\n"
                                      "mov $15, %rax\n"
                                      "syscall\n");

void ensure_restorer(struct kernel_action *action)
{
    if (!(action->flags & HAS_RESTORER))
        action->restorer = return_from_signal;
    action->flags |= HAS_RESTORER;
}

/* The kernel's context ends with a mask of one word. */
struct delivery delivery_at(uintptr_t stack_pointer)
{
    uintptr_t info = stack_pointer + offsetof(ucontext_t, uc_sigmask) + sizeof(uint64_t);
    return (struct delivery){(siginfo_t *)info, (ucontext_t *)stack_pointer};
}

static void shift_inner_pointers(ucontext_t *copy, intptr_t shift)
{
    if (copy->uc_mcontext.fpregs)
        copy->uc_mcontext.fpregs = (fpregset_t)((char *)copy->uc_mcontext.fpregs + shift);
}

#else

enum {
    RED_ZONE = 0,
    RETURN_ADDRESS_SIZE = 0
};

/* x29 points to a frame record within the kernel's frame. */
ASSEMBLY_FUNCTION(two_part_handler, "hint 34\n"
                                    "mov x3, sp\n"
                                    "stp x0, x30, [sp, -32]!\n"
                                    ".cfi_def_cfa_offset 32\n"
                                    ".cfi_offset x30, -24\n"
                                    "stp x1, x2, [sp, 16]\n"
                                    "adrp x16, handler_halves\n"
                                    "ldr x16, [x16, :lo12:handler_halves]\n"
                                    "blr x16\n"
                                    "mov x4, x0\n"
                                    "mov x3, x1\n"
                                    "ldp x1, x2, [sp, 16]\n"
                                    "ldp x0, x30, [sp], 32\n"
                                    ".cfi_def_cfa_offset 0\n"
                                    ".cfi_restore x30\n"
                                    "add x1, x1, x4\n"
                                    "add x2, x2, x4\n"
                                    "add x29, x29, x4\n"
                                    "add sp, sp, x4\n"
                                    "adrp x16, handler_halves + 8\n"
                                    "ldr x16, [x16, :lo12:handler_halves + 8]\n"
                                    "br x16\n");

/* The kernel has its own. */
void ensure_restorer(struct kernel_action *action)
{
    (void)action;
}

struct delivery delivery_at(uintptr_t stack_pointer)
{
    return (struct delivery){(siginfo_t *)stack_pointer,
                             (ucontext_t *)(stack_pointer + sizeof(siginfo_t))};
}

/* Registers that do not fit the context follow it, and one of its records points to them. */
static void shift_inner_pointers(ucontext_t *copy, intptr_t shift)
{
    struct _aarch64_ctx *record = (void *)copy->uc_mcontext.__reserved;
    for (; record->magic != 0; record = (void *)((char *)record + record->size)) {
        if (record->magic == EXTRA_MAGIC)
            ((struct extra_context *)record)->datap += (uint64_t)shift;
    }
}

#endif

static bool holds(const stack_t *stack, uintptr_t stack_pointer)
{
    return stack_pointer - 1 - (uintptr_t)stack->ss_sp < stack->ss_size;
}

bool frame_changed_stacks(const char *frame, const ucontext_t *context)
{
    /* Another handler may call ours as a function, and the frame is then not the kernel's. */
    return delivery_at((uintptr_t)frame + RETURN_ADDRESS_SIZE).context == context &&
           holds(&context->uc_stack, (uintptr_t)frame) &&
           !holds(&context->uc_stack, stack_pointer_of(context));
}

/* The kernel writes the signal mask to each page, and so grows the stack as it would have. */
static bool can_overwrite(uintptr_t start, size_t size)
{
    for (uintptr_t at = start; at < start + size; at += SMALLEST_PAGE - at % SMALLEST_PAGE) {
        if (call_kernel(SYS_rt_sigprocmask, SIG_BLOCK, 0, (long)at, sizeof(uint64_t)) != 0)
            return false;
    }
    return true;
}

intptr_t copy_frame_back(const char *frame, const ucontext_t *context)
{
    uintptr_t top = (uintptr_t)context->uc_stack.ss_sp + context->uc_stack.ss_size;
    size_t size = top - (uintptr_t)frame;
    uintptr_t shift = (stack_pointer_of(context) - RED_ZONE - top) & -(uintptr_t)FRAME_ALIGNMENT;
    uintptr_t copy = (uintptr_t)frame + shift;
    if (copy == 0 || copy + size < copy || !can_overwrite(copy, size))
        return 0;
    memcpy((void *)copy, frame, size);
    shift_inner_pointers((ucontext_t *)((uintptr_t)context + shift), (intptr_t)shift);
    return (intptr_t)shift;
}
