#include "runtime/functions/jumps.h"

#include "base/kernel_call.h"
#include "unwind/stack_bounds.h"

#include <errno.h>
#include <sys/syscall.h>

static bool is_on_signal_stack(void)
{
    stack_t current = {0};
    call_kernel(SYS_sigaltstack, 0, (long)&current, 0, 0);
    return current.ss_flags & SS_ONSTACK;
}

/* Addresses on different stacks say nothing about which call came first. */
static enum stack_kind stack_kind_at(uintptr_t stack)
{
    const struct open_call *top = own_calls.top;
    bool is_nearby = top->spot.stack - stack < NEARBY_BYTES;
    if (recorder_is_stopped() || (is_nearby && top->stack_kind != ON_SIGNAL_STACK))
        return top->stack_kind;
    /* A signal stack may be an array on the thread's own. */
    if (is_on_signal_stack())
        return ON_SIGNAL_STACK;
    int error = errno;
    bool is_home = is_on_home_stack(stack);
    errno = error;
    return is_home ? ON_HOME_STACK : ON_OTHER_STACK;
}

/* Whether the thread has come back from the stack that the call is on. */
static bool is_abandoned(const struct open_call *call, enum stack_kind now)
{
    return call->stack_kind != now && call->stack_kind != ON_HOME_STACK && now != ON_SIGNAL_STACK;
}

enum stack_kind settle_before_entry(struct spot spot)
{
    enum stack_kind kind = stack_kind_at(spot.stack);
    const struct open_call *kept = own_calls.top;
    for (const struct open_call *call = kept; call->count > 0; call--) {
        if (is_abandoned(call, kind) || (call->stack_kind == kind && is_displaced(call, spot)))
            kept = call - 1;
        else if (call->spot.stack != spot.stack)
            break;
    }
    leave_calls_above(kept);
    return kind;
}

/* `live` is the innermost call whose frame is still there. */
static struct open_call *find_own_call(struct open_call *live, struct spot spot)
{
    for (struct open_call *call = live; !is_by_jump(spot) && call->spot.stack == spot.stack;
         call--) {
        if (call->spot.function == spot.function)
            return call;
    }
    for (struct open_call *call = live + 1; call <= own_calls.top; call++) {
        if (call->spot.function == spot.function)
            return call;
    }
    /* alloca has moved its stack pointer, unless it is a call that found the list full. */
    if (is_by_jump(spot) || live->count == CALL_DEPTH_LIMIT)
        return NULL;
    for (struct open_call *call = live; call->count > 0; call--) {
        if (call->spot.function == spot.function)
            return call;
    }
    return NULL;
}

void settle_at_exit(struct spot spot, bool may_have_call)
{
    enum stack_kind kind = stack_kind_at(spot.stack);
    struct open_call *live = own_calls.top;
    while (live->count > 0 && (is_abandoned(live, kind) ||
                               (live->stack_kind == kind && live->spot.stack < spot.stack)))
        live--;
    struct open_call *own = may_have_call ? find_own_call(live, spot) : NULL;
    if (own) {
        leave_calls_above(own);
        pop_call(own, FUNCTION_RETURNED);
    }
    if (!own || is_by_jump(spot))
        leave_calls_above(live);
}
