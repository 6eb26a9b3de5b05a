#include "runtime/crash/handler.h"

#include "base/kernel_call.h"
#include "base/pages.h"
#include "base/readable.h"
#include "base/task.h"
#include "runtime/crash/actions.h"
#include "runtime/crash/masks.h"
#include "runtime/crash/process.h"
#include "runtime/crash/record.h"
#include "unwind/machine.h"

#include <sys/syscall.h>

enum {
    FIRST_PROCESS = 1
};

static int (*ask_for_signal_stack)(const stack_t *, stack_t *);

static bool was_sent(const siginfo_t *info)
{
    return info->si_code <= 0;
}

static void send_to_this_thread(const siginfo_t *info)
{
    long thread = calling_thread();
    if (call_kernel(SYS_rt_tgsigqueueinfo, calling_process(), thread, info->si_signo, (long)info) !=
        0)
        call_kernel(SYS_tgkill, calling_process(), thread, info->si_signo, 0);
}

/* It arrives as the handler returns, so the core has the thread, registers and details of old. */
static void die_on_return(const siginfo_t *info, ucontext_t *context)
{
    change_kernel_mask(SIG_BLOCK, UINT64_MAX);
    swap_kernel_action(info->si_signo, &(struct kernel_action){0});
    *kernel_part(&context->uc_sigmask) &= ~signal_bit(info->si_signo);
    /* Only this fault is sure to come again, and the kernel then logs it as usual. */
    bool is_null = info->si_signo == SIGSEGV && info->si_code == SEGV_MAPERR &&
                   (uintptr_t)info->si_addr < SMALLEST_PAGE;
    if (!is_null)
        send_to_this_thread(info);
}

static void die(const struct delivery *delivery, unsigned flags)
{
    record_fatal_signal(delivery, flags);
    /* What the kernel sends when it cannot push a handler's frame. */
    static const siginfo_t no_room = {.si_signo = SIGSEGV, .si_code = SI_KERNEL};
    die_on_return(flags & CRASH_NO_ROOM_TO_HANDLE ? &no_room : delivery->info, delivery->context);
}

/* A signal that was sent waits while it is blocked, or goes to another thread. */
static void block_and_send_again(const struct delivery *delivery)
{
    const siginfo_t *info = delivery->info;
    change_kernel_mask(SIG_BLOCK, signal_bit(info->si_signo));
    *kernel_part(&delivery->context->uc_sigmask) |= signal_bit(info->si_signo);
    if (info->si_code == SI_TKILL)
        send_to_this_thread(info);
    else if (call_kernel(SYS_rt_sigqueueinfo, calling_process(), info->si_signo, (long)info, 0) !=
             0)
        call_kernel(SYS_kill, calling_process(), info->si_signo, 0, 0);
}

/* With SA_ONSTACK but no signal stack of its own, the program could not have handled this. */
static bool overflowed_without_signal_stack(const struct delivery *delivery)
{
    uintptr_t address = (uintptr_t)delivery->info->si_addr;
    uintptr_t stack_pointer = stack_pointer_of(delivery->context);
    bool is_near = address + SMALLEST_PAGE - stack_pointer < 2 * (uintptr_t)SMALLEST_PAGE;
    if (delivery->info->si_signo != SIGSEGV || was_sent(delivery->info) ||
        (!is_near && (address < stack_pointer || is_readable((void *)stack_pointer, 1))) ||
        is_readable((void *)(stack_pointer - signal_frame_size() / 2), 1))
        return false;
    stack_t stack;
    return ask_for_signal_stack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE);
}

static struct handler_route choose_route(int number, siginfo_t *info, ucontext_t *context,
                                         char *frame)
{
    const struct delivery delivery = {info, context};
    const struct handler_route nowhere = {0};
    struct kernel_action action = programs_action(number);
    if (is_hidden_fault(number, context)) {
        if (was_sent(info))
            block_and_send_again(&delivery);
        else
            die(&delivery, has_handler(&action) ? CRASH_WAS_BLOCKED : 0);
        return nowhere;
    }
    if (!has_handler(&action)) {
        /* The first process of a container gets no signal that it has no handler for. */
        if (was_sent(info) && (action.handler || calling_process() == FIRST_PROCESS))
            record_if_aborting(&delivery, 0);
        else
            die(&delivery, 0);
        return nowhere;
    }
    struct handler_route route = {.handler = action.handler};
    bool has_room = true;
    if (frame_changed_stacks(frame, context)) {
        route.shift = action.flags & SA_ONSTACK ? 0 : copy_frame_back(frame, context);
        has_room = action.flags & SA_ONSTACK ? !overflowed_without_signal_stack(&delivery)
                                             : route.shift != 0;
    }
    if (has_room)
        return route;
    die(&delivery, CRASH_NO_ROOM_TO_HANDLE);
    return nowhere;
}

static void run_programs_handler(int number, siginfo_t *info, ucontext_t *context,
                                 signal_handler *handler)
{
    if (!handler)
        return;
    const struct delivery delivery = {info, context};
    bool is_reset = programs_action(number).flags & SA_RESETHAND;
    if (is_reset)
        reset_programs_action(number);
    uint32_t outer_handler = record_handler_start(&delivery, is_reset);
    handler(number, info, context);
    record_handler_return(&delivery, outer_handler);
}

void handler_prepare(int (*programs_sigaltstack)(const stack_t *, stack_t *))
{
    ask_for_signal_stack = programs_sigaltstack;
    handler_halves = (struct handler_halves){choose_route, run_programs_handler};
}
