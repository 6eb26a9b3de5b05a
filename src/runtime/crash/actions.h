/*
 * The kernel has our handler for each fatal signal, and the program's action is kept here. Around
 * a call that asks for or sets one, the kernel gets the program's back, so libc does as it would.
 */
#ifndef TDFT_RUNTIME_CRASH_ACTIONS_H
#define TDFT_RUNTIME_CRASH_ACTIONS_H

#include "signals/kernel_signals.h"

struct action_change {
    int number; /* 0 if there is nothing to do */
    bool holds_lock;
    bool had_handler;
    uint64_t mask;
};

void actions_take_over(void);
/* For good. */
void actions_give_back(void);

struct action_change action_change_begin(int number);
/* Returns whether a handler made way for the default action. It keeps errno. */
bool action_change_end(const struct action_change *change);

/* Only the handler and the flags are filled in. */
struct kernel_action programs_action(int number);

/* What the kernel does for SA_RESETHAND. */
void reset_programs_action(int number);

#endif
