#include "probes/common/open_handler.h"

#include "base/atomic.h"
#include "signals/handler_frame.h"
#include "unwind/frame_table.h"
#include "unwind/walk.h"

enum {
    DEEPEST_WALK = 64,
    STACK_FOR_WALK = 8192
};

static struct {
    uintptr_t handler;
    int flags;
} remembered[LAST_SIGNAL + 1];

void remember_handler(int number, sighandler_t handler, int flags)
{
    if (number < 1 || number > LAST_SIGNAL || handler == SIG_DFL || handler == SIG_IGN)
        return;
    STORE_RELAXED(remembered[number].handler, (uintptr_t)handler);
    STORE_RELAXED(remembered[number].flags, flags);
}

static bool may_be_under_way(int number, uintptr_t handler, uint64_t blocked)
{
    unsigned flags = (unsigned)LOAD_RELAXED(remembered[number].flags);
    if (!handler || LOAD_RELAXED(remembered[number].handler) != handler)
        return false;
    if (!(flags & SA_NODEFER))
        return blocked & signal_bit(number);
    return !(flags & SA_RESETHAND) ||
           (uintptr_t)swap_kernel_action(number, NULL).handler != handler;
}

static bool has_room_to_walk(void)
{
    stack_t stack = {0};
    kernel_sigaltstack(NULL, &stack);
    return !(stack.ss_flags & SS_ONSTACK) ||
           (uintptr_t)&stack - (uintptr_t)stack.ss_sp >= STACK_FOR_WALK;
}

/*
 * Without SA_SIGINFO a signal's frame lacks its number. But the signal is one that the handler was
 * installed for, and its delivery has blocked it or reset its action.
 */
static int signal_of(struct delivery delivery, uintptr_t handler)
{
    uint64_t blocked = change_kernel_mask(SIG_BLOCK, 0) &
                       ~*kernel_part(&delivery.context->uc_sigmask) & ~RESERVED_SIGNALS;
    uint64_t served = 0;
    bool has_info = true;
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        if (may_be_under_way(number, handler, blocked)) {
            served |= signal_bit(number);
            has_info &= (LOAD_RELAXED(remembered[number].flags) & SA_SIGINFO) != 0;
        }
    }
    if (served && has_info)
        return delivery.info->si_signo;
    uint64_t candidates = served ? served : blocked;
    return __builtin_popcountll(candidates) == 1 ? __builtin_ctzll(candidates) + 1 : 0;
}

/* Not inlined, so that the room for it is checked first. */
__attribute__((noinline)) static bool walk_to_handler(int *number)
{
    struct registers here = {0};
    save_registers(&here);
    struct walk walk = walk_from(&here);
    walk.was_interrupted = false;
    uintptr_t callee = 0;
    for (int depth = 0; depth < DEEPEST_WALK; depth++) {
        uintptr_t pc = walk.registers.pc;
        uintptr_t stack_pointer = walk.registers.values[STACK_POINTER];
        if (!walk_step(&walk))
            break;
        if (walk.was_interrupted) {
            struct frame_description handler;
            bool is_known = find_frame_description(callee - 1, &handler);
            *number = signal_of(delivery_at(stack_pointer), is_known ? handler.start : 0);
            return true;
        }
        callee = pc;
    }
    return false;
}

bool find_open_handler(int *number)
{
    return has_room_to_walk() && walk_to_handler(number);
}
