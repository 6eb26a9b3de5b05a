/* Masks and actions as the kernel has them, with the signals that libc keeps for itself. */
#ifndef TDFT_SIGNALS_KERNEL_SIGNALS_H
#define TDFT_SIGNALS_KERNEL_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* In glibc the first cancels a thread, and the second makes all change their user id. */
enum {
    FIRST_RESERVED_SIGNAL = 32,
    SECOND_RESERVED_SIGNAL = 33,
    LAST_SIGNAL = 64
};

/*
 * The cpu probe's. musl's first only wakes the threads of SIGEV_THREAD timers, and has no handler.
 */
#ifdef __GLIBC__
#define SAMPLING_SIGNAL SECOND_RESERVED_SIGNAL
#else
#define SAMPLING_SIGNAL FIRST_RESERVED_SIGNAL
#endif

#define RESERVED_SIGNALS (signal_bit(FIRST_RESERVED_SIGNAL) | signal_bit(SECOND_RESERVED_SIGNAL))

typedef void signal_handler(int number, siginfo_t *info, void *context);

struct kernel_action {
    signal_handler *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

static inline uint64_t signal_bit(int number)
{
    return UINT64_C(1) << (number - 1);
}

/* Every libc's set starts with the kernel's, whose signals sigaddset and its kin may refuse. */
static inline unsigned long *kernel_part(const sigset_t *set)
{
    return (unsigned long *)set;
}

/* Gives the earlier mask. */
uint64_t change_kernel_mask(int how, uint64_t mask);
/* Gives the earlier action. With null it only asks. */
struct kernel_action swap_kernel_action(int number, const struct kernel_action *action);
uint64_t pending_signals(void);
/* Gives 0 or an errno. */
int kernel_sigaltstack(const stack_t *stack, stack_t *earlier);

static inline bool has_handler(const struct kernel_action *action)
{
    return action->handler && (uintptr_t)action->handler != (uintptr_t)SIG_IGN;
}

#endif
