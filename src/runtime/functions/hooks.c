/*
 * What code that was built with -finstrument-functions calls, in place of libc's empty functions.
 */
#include "base/task.h"
#include "loader/symbols.h"
#include "runtime/functions/choices.h"
#include "runtime/functions/jumps.h"
#include "runtime/life_cycle/life.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Weak, so that a program's own hooks win when the runtime is linked statically too. */
#define HOOK TDFT_API __attribute__((weak, no_instrument_function))
#define OUT_OF_LINE __attribute__((noinline)) static

typedef void hook(void *function, void *site);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compilers' names */
HOOK hook __cyg_profile_func_enter;
HOOK hook __cyg_profile_func_exit;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static struct {
    bool has_started;
    bool is_alone; /* it has started, and no later library has hooks of its own */
    hook *next_enter;
    hook *next_exit;
} hooks;

static hook *next_hook(const char *name)
{
    void *next = find_libc() ? next_function(name) : NULL;
    return next && !is_libc(object_at(next)) ? (hook *)(uintptr_t)next : NULL;
}

static void start(void)
{
    int error = errno;
    guard_try_stack(STACK_FOR_FILES);
    struct guard guard;
    recorder_lock(&guard);
    if (!hooks.has_started) {
        STORE_RELAXED(hooks.next_enter, next_hook("__cyg_profile_func_enter"));
        STORE_RELAXED(hooks.next_exit, next_hook("__cyg_profile_func_exit"));
        call_lists_init();
    }
    recorder_unlock(&guard);
    tdft_module_load(&functions_module);
    STORE_RELEASE(hooks.has_started, true);
    STORE_RELEASE(hooks.is_alone, !hooks.next_enter && !hooks.next_exit);
    errno = error;
}

OUT_OF_LINE void enter_with_care(uintptr_t function, uintptr_t site, uintptr_t stack, uintptr_t pc)
{
    struct spot spot = {function, site, stack, pc};
    /* Until libc has started, the options cannot be read. */
    if (!LOAD_ACQUIRE(hooks.has_started) && !in_guard() && environ && !recorder_is_stopped())
        start();
    bool is_on = LOAD_RELAXED(hooks.has_started) && !in_guard() && current_epoch() != 0;
    unsigned flags = is_on ? choice_for(function).flags : 0;
    if (flags & CHOICE_FOLLOWED) {
        const struct open_call *top = own_calls.top;
        enum stack_kind kind =
            is_plainly_within(top, spot) ? top->stack_kind : settle_before_entry(spot);
        if (call_list_has_room())
            push_call(own_calls.top, spot, kind, flags & CHOICE_RECORDED);
    }
    hook *next = LOAD_RELAXED(hooks.next_enter);
    if (next)
        next((void *)function, (void *)site);
}

OUT_OF_LINE void enter_chosen(uintptr_t function, uintptr_t site, uintptr_t stack, uintptr_t pc)
{
    struct spot spot = {function, site, stack, pc};
    struct open_call *top = own_calls.top;
    if (TDFT_UNLIKELY(in_guard() || !own_calls.base || top->count == CALL_DEPTH_LIMIT ||
                      !is_plainly_within(top, spot)))
        enter_with_care(function, site, stack, pc);
    else
        push_call(top, spot, top->stack_kind, true);
}

void __cyg_profile_func_enter(void *function, void *site)
{
    uint64_t choice = choice_at_a_glance((uintptr_t)function);
    bool is_alone = LOAD_RELAXED(hooks.is_alone);
    if (!TDFT_UNLIKELY(!is_alone || (choice != 0 && current_epoch() != 0)))
        return;
    uintptr_t stack = (uintptr_t)__builtin_dwarf_cfa();
    uintptr_t pc = (uintptr_t)__builtin_return_address(0);
    if (is_alone && choice == (CHOICE_FOLLOWED | CHOICE_RECORDED))
        enter_chosen((uintptr_t)function, (uintptr_t)site, stack, pc);
    else
        enter_with_care((uintptr_t)function, (uintptr_t)site, stack, pc);
}

OUT_OF_LINE void exit_with_care(uintptr_t function, uintptr_t site, uintptr_t stack, uintptr_t pc)
{
    struct spot spot = {function, site, stack, pc};
    struct open_call *top = own_calls.top;
    if (top->count > 0 && !in_guard()) {
        bool may_have_call = may_be_followed(function);
        if (plainly_ends(top, spot))
            pop_call(top, FUNCTION_RETURNED);
        else if (may_have_call || stack > top->spot.stack)
            settle_at_exit(spot, may_have_call);
    }
    hook *next = LOAD_RELAXED(hooks.next_exit);
    if (next)
        next((void *)function, (void *)site);
}

OUT_OF_LINE void exit_chosen(uintptr_t function, uintptr_t site, uintptr_t stack, uintptr_t pc)
{
    struct open_call *top = own_calls.top;
    if (TDFT_UNLIKELY(in_guard() || !plainly_ends(top, (struct spot){function, site, stack, pc})))
        exit_with_care(function, site, stack, pc);
    else
        pop_call(top, FUNCTION_RETURNED);
}

void __cyg_profile_func_exit(void *function, void *site)
{
    const struct open_call *top = own_calls.top;
    uintptr_t stack = (uintptr_t)__builtin_dwarf_cfa();
    bool is_alone = LOAD_RELAXED(hooks.is_alone);
    if (!TDFT_UNLIKELY(!is_alone || (top->count > 0 && (stack > top->spot.stack ||
                                                        !is_passed_over((uintptr_t)function)))))
        return;
    uintptr_t pc = (uintptr_t)__builtin_return_address(0);
    if (is_alone)
        exit_chosen((uintptr_t)function, (uintptr_t)site, stack, pc);
    else
        exit_with_care((uintptr_t)function, (uintptr_t)site, stack, pc);
}

/* It knows all the processes, while a shell on the way to the program knows only itself. */
static bool is_output_kept_by_run(void)
{
    return recorder.identity.run_token &&
           !slice_ends_with(slice_of(secure_getenv("TDFTRACE_RUN")), ":");
}

__attribute__((destructor(102))) static void explain_silence(void)
{
    if (recorder_is_stopped() || LOAD_ACQUIRE(life.stage) != STAGE_RUNNING || !current_epoch())
        return;
    struct guard guard;
    recorder_lock(&guard);
    bool is_first =
        recorder.identity.parent_pid == 0 && recorder.identity.pid == (uint32_t)calling_process();
    if (is_first && (hooks.has_started || !is_output_kept_by_run()))
        warn_about_unused_methods(hooks.has_started);
    recorder_unlock(&guard);
}
