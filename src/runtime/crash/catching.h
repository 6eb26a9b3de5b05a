/* The catching of crashes, as those who stand in front of libc's functions use it. */
#ifndef TDFT_RUNTIME_CRASH_CATCHING_H
#define TDFT_RUNTIME_CRASH_CATCHING_H

#include "layout/crash_ledger.h"
#include "runtime/crash/actions.h"
#include "runtime/crash/masks.h"

#include <tdftrace/generated.h>

/* The headers beside this one describe most of these. All can be called before `start`. */
struct crash_catching {
    bool (*is_asked_for)(void); /* by the option */
    /* `announce` may be null. */
    void (*start)(int (*programs_sigaltstack)(const stack_t *, stack_t *),
                  void (*announce)(const struct crash_cause *));
    struct action_change (*begin_action_change)(int number);
    void (*end_action_change)(const struct action_change *change);
    int (*change_mask_through)(mask_function *next, int how, const sigset_t *set,
                               sigset_t *earlier);
    bool (*block_hidden_faults)(void);
    void (*hide_blocked_faults)(void);
    bool (*is_on_work_stack)(void);
    void (*before_exit)(void);
};

/* Exported for the probes alone, which are always of the same build. */
TDFT_API const struct crash_catching *tdft_private_crash_catching(void);

/* Gives the program its own actions back. */
void stop_catching_crashes(void);

#endif
