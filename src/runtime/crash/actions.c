#include "runtime/crash/actions.h"

#include "base/atomic.h"
#include "base/slice.h"
#include "runtime/crash/process.h"
#include "signals/handler_frame.h"

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS};

/* Changed under the action lock. */
static struct kernel_action actions[SIGSYS + 1];
static uint64_t watched;
static uint64_t taken_over;

static bool is_ours(const struct kernel_action *action)
{
    return action->handler == two_part_handler;
}

static struct kernel_action stand_in_for(struct kernel_action action)
{
    if (!has_handler(&action)) {
        action.mask = UINT64_MAX;
        action.flags &= ~(unsigned long)SA_NODEFER;
        action.flags |= SA_RESTART;
    }
    action.handler = two_part_handler;
    action.flags = (action.flags | SA_SIGINFO | SA_ONSTACK) & ~(unsigned long)SA_RESETHAND;
    ensure_restorer(&action);
    return action;
}

/* An ignored signal is left so, since exec passes that on. */
static void take_over(int number)
{
    struct kernel_action action = swap_kernel_action(number, NULL);
    struct kernel_action *kept = &actions[number];
    taken_over &= ~signal_bit(number);
    if (!is_ours(&action)) {
        kept->mask = action.mask;
        kept->restorer = action.restorer;
        STORE_RELAXED(kept->flags, action.flags);
        STORE_RELAXED(kept->handler, action.handler);
    }
    if (kept->handler && !has_handler(kept))
        return;
    struct kernel_action ours = stand_in_for(*kept);
    swap_kernel_action(number, &ours);
    taken_over |= signal_bit(number);
}

/* False if a handler was put in place of ours unseen. It may call ours, which must not call it. */
static bool give_back(int number)
{
    struct kernel_action current = swap_kernel_action(number, NULL);
    if (!is_ours(&current))
        return !has_handler(&current) || !(taken_over & signal_bit(number));
    struct kernel_action action = actions[number];
    /* The cpu probe may have added its signal. */
    if (has_handler(&action))
        action.mask = current.mask;
    swap_kernel_action(number, &action);
    return true;
}

void actions_take_over(void)
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        FETCH_OR(watched, signal_bit(fatal_signals[i]));
        struct action_change change = action_change_begin(fatal_signals[i]);
        action_change_end(&change);
    }
}

void actions_give_back(void)
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct action_change change = action_change_begin(fatal_signals[i]);
        if (change.holds_lock)
            FETCH_AND(watched, ~signal_bit(change.number));
        action_change_end(&change);
    }
}

struct action_change action_change_begin(int number)
{
    if (number < 1 || number > SIGSYS || !(LOAD_ACQUIRE(watched) & signal_bit(number)))
        return (struct action_change){0};
    if (is_borrowing_memory()) {
        give_back(number);
        return (struct action_change){0};
    }
    /* Not the signal itself, since sigset reads and changes whether that is blocked. */
    struct action_change change = {.number = number,
                                   .mask = change_kernel_mask(SIG_BLOCK, ~signal_bit(number))};
    change.holds_lock = take_crash_lock(&crash_process->action_lock);
    change.had_handler = has_handler(&actions[number]);
    if (change.holds_lock && !give_back(number))
        FETCH_AND(watched, ~signal_bit(number));
    return change;
}

bool action_change_end(const struct action_change *change)
{
    int number = change->number;
    if (number == 0)
        return false;
    if (change->holds_lock && (LOAD_RELAXED(watched) & signal_bit(number)))
        take_over(number);
    bool was_reset = change->had_handler && !actions[number].handler;
    if (change->holds_lock)
        STORE_RELEASE(crash_process->action_lock, 0);
    change_kernel_mask(SIG_UNBLOCK, ~change->mask & ~signal_bit(number));
    return was_reset;
}

struct kernel_action programs_action(int number)
{
    return (struct kernel_action){.handler = LOAD_RELAXED(actions[number].handler),
                                  .flags = LOAD_RELAXED(actions[number].flags)};
}

void reset_programs_action(int number)
{
    struct action_change change = action_change_begin(number);
    struct kernel_action action = swap_kernel_action(number, NULL);
    action.handler = NULL;
    swap_kernel_action(number, &action);
    action_change_end(&change);
}
