#include "runtime/crash/masks.h"

#include "runtime/ring/recorder.h"
#include "signals/kernel_signals.h"

#include <tdftrace/generated.h>

/* abort unblocks SIGABRT by itself. */
#define FAULTS                                                                                     \
    (signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGFPE) | signal_bit(SIGILL) |          \
     signal_bit(SIGTRAP))

/*
 * siglongjmp, setcontext and the return from a handler change the mask unseen. So what is hidden
 * counts only while the kernel blocks this signal, which only a full set has.
 */
#define WITNESS signal_bit(SIGSTKFLT)

static TDFT_PER_THREAD volatile uint16_t hidden_faults;

static uint64_t hidden_under(uint64_t kernel_mask)
{
    return kernel_mask & WITNESS ? hidden_faults : 0;
}

static uint64_t changed(uint64_t mask, int how, uint64_t set)
{
    if (how == SIG_SETMASK)
        return set;
    return how == SIG_BLOCK ? mask | set : mask & ~set;
}

static void hide(uint64_t faults)
{
    if (!faults || recorder_is_stopped())
        return;
    hidden_faults |= (uint16_t)faults;
    change_kernel_mask(SIG_UNBLOCK, faults);
}

static void follow_change(uint64_t before, uint64_t hidden, int how, uint64_t set)
{
    uint64_t after = changed(before, how, set);
    uint64_t still_hidden = hidden & changed(hidden, how, set);
    if (!(after & WITNESS)) {
        hidden_faults = 0;
        if (still_hidden & ~after)
            change_kernel_mask(SIG_BLOCK, still_hidden);
        return;
    }
    hidden_faults = (uint16_t)still_hidden;
    /* Else an unseen return to the earlier mask would leave the witness to vouch for them. */
    if (hidden || !(before & WITNESS))
        hide(after & ~before & FAULTS);
}

int change_mask_through(mask_function *next, int how, const sigset_t *set, sigset_t *earlier)
{
    sigset_t own;
    sigset_t *found = earlier ? earlier : &own;
    uint64_t wanted = set ? *kernel_part(set) : 0;
    int result = next(how, set, found);
    if (result != 0)
        return result;
    uint64_t before = *kernel_part(found);
    uint64_t hidden = hidden_under(before);
    *kernel_part(found) |= hidden;
    if (set)
        follow_change(before, hidden, how, wanted);
    return 0;
}

bool block_hidden_faults(void)
{
    uint64_t hidden = hidden_faults ? hidden_under(change_kernel_mask(SIG_BLOCK, 0)) : 0;
    if (hidden)
        change_kernel_mask(SIG_BLOCK, hidden);
    return hidden != 0;
}

void hide_blocked_faults(void)
{
    uint64_t mask = change_kernel_mask(SIG_BLOCK, 0);
    if (mask & WITNESS)
        hide(mask & FAULTS);
}

bool is_hidden_fault(int number, const ucontext_t *context)
{
    uint64_t mask = *kernel_part(&context->uc_sigmask);
    return hidden_under(mask) & ~mask & signal_bit(number);
}
