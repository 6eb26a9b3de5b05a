/*
 * A signal that the program cannot see, since libc keeps it for itself. It refuses to block, catch
 * or ignore it, and leaves it out of every full set.
 */
#ifndef TDFT_PROBES_SIGNALS_HIDDEN_SIGNAL_H
#define TDFT_PROBES_SIGNALS_HIDDEN_SIGNAL_H

#include "signals/kernel_signals.h"

#include <ucontext.h>

/* It runs on the thread's signal stack, with all signals blocked, and may change errno. */
typedef void timer_handler(ucontext_t *context, int overruns);

/* Starts a timer on this thread's CPU clock. The thread must have its signal stack. */
bool hidden_timer_start(timer_handler *handler, long first_ns, long period_ns);
void hidden_timer_stop(void);
void hidden_timers_stop_all(void);
/* A child has no timers. */
void hidden_timers_forget(void);

/* Stands in for rt_sigaction on this signal. False if the kernel may as well have the call. */
bool hidden_signal_swap_action(const struct kernel_action *action, struct kernel_action *earlier);

/* For a mask that the program has filled byte by byte, which musl passes on as it is. */
const sigset_t *without_hidden_signal(const sigset_t *set, sigset_t *copy);

/* How often this thread has had the signal. */
unsigned hidden_signal_count(void);

#endif
