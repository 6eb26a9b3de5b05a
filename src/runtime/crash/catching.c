#include "runtime/crash/catching.h"

#include "runtime/crash/exception.h"
#include "runtime/crash/handler.h"
#include "runtime/crash/process.h"
#include "runtime/crash/record.h"
#include "runtime/life_cycle/code_notes.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"
#include "runtime/ring/lasting.h"
#include "runtime/ring/recorder.h"

#include <errno.h>
#include <sys/auxv.h>

static bool is_asked_for(void)
{
    return recorder_ready() && recorder.startup.catches_crashes;
}

/* A crowded ring would have no room for the ledger later, or for what names most frames. */
static void reserve_room(void)
{
    struct guard guard;
    recorder_lock(&guard);
    recorder.startup.catches_crashes = true;
    lasting_reserve_crash_ledger();
    recorder_unlock(&guard);
    note_code(getauxval(AT_ENTRY));
    note_code((uintptr_t)getauxval);
}

static void start(int (*programs_sigaltstack)(const stack_t *, stack_t *),
                  void (*announce)(const struct crash_cause *))
{
    int error = errno;
    struct guard guard;
    if (!crash_process && recorder_ready()) {
        reserve_room();
        guard_begin(&guard);
        exception_prepare();
        bool has_memory = crash_process_start();
        guard_end(&guard);
        handler_prepare(programs_sigaltstack);
        announce_crash = announce;
        if (has_memory)
            actions_take_over();
    }
    errno = error;
}

static void end_action_change(const struct action_change *change)
{
    if (action_change_end(change))
        record_action_reset();
}

const struct crash_catching *tdft_private_crash_catching(void)
{
    static const struct crash_catching catching = {
        .is_asked_for = is_asked_for,
        .start = start,
        .begin_action_change = action_change_begin,
        .end_action_change = end_action_change,
        .change_mask_through = change_mask_through,
        .block_hidden_faults = block_hidden_faults,
        .hide_blocked_faults = hide_blocked_faults,
        .is_on_work_stack = is_on_work_stack,
        .before_exit = record_exit,
    };
    return &catching;
}

void stop_catching_crashes(void)
{
    actions_give_back();
    block_hidden_faults();
}

/* Before the recording is finished. */
__attribute__((destructor(102))) static void note_exit(void)
{
    record_exit();
}
