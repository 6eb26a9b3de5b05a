#include "probes/signals/handler_shield.h"

#include "base/atomic.h"
#include "signals/kernel_signals.h"

#include <string.h>

static bool is_shielding;

/* A handler with SA_NODEFER expects to jump out and leave nothing blocked. */
static uint64_t shield_for(unsigned long flags)
{
    bool is_needed = LOAD_ACQUIRE(is_shielding) && (flags & SA_ONSTACK) && !(flags & SA_NODEFER);
    return is_needed ? signal_bit(SAMPLING_SIGNAL) : 0;
}

/* If another thread installs an action meanwhile, the swap brings it here to be put back. */
static void shield_handler(int number)
{
    struct kernel_action installed = swap_kernel_action(number, NULL);
    if (!has_handler(&installed) || !(shield_for(installed.flags) & ~installed.mask))
        return;
    for (struct kernel_action wanted = installed;;) {
        wanted.mask |= shield_for(wanted.flags);
        struct kernel_action found = swap_kernel_action(number, &wanted);
        if (memcmp(&found, &installed, sizeof found) == 0)
            return;
        installed = wanted;
        wanted = found;
    }
}

void shield_all_handlers(void)
{
    if (EXCHANGE(is_shielding, true))
        return;
    for (int number = 1; number <= LAST_SIGNAL; number++)
        shield_handler(number);
}

/* sigaddset and sigdelset refuse this signal. */
void add_shield(struct sigaction *action)
{
    *kernel_part(&action->sa_mask) |= shield_for((unsigned)action->sa_flags);
}

void hide_shield(struct sigaction *action)
{
    /* A mask with libc's other signal too was filled by the program, byte by byte. */
    if (!(*kernel_part(&action->sa_mask) & RESERVED_SIGNALS & ~signal_bit(SAMPLING_SIGNAL)))
        *kernel_part(&action->sa_mask) &= ~shield_for((unsigned)action->sa_flags);
}
