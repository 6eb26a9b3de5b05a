/* The two functions by which a program can ask the kernel for nearly anything. */
#include "loader/symbols.h"
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/crash/crash.h"
#include "probes/sandbox/sandboxing.h"
#include "probes/signals/hidden_signal.h"
#include "probes/wait/waiting.h"

#include <linux/futex.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum {
    ARGUMENT_LIMIT = 6
};

NEXT_FUNCTION(syscall)
NEXT_FUNCTION(prctl)

/* Like libc, it takes as many arguments as there can be, however many were given. */
static void take_words(long words[ARGUMENT_LIMIT], int first, va_list arguments)
{
    for (int i = first; i < ARGUMENT_LIMIT; i++)
        words[i] = va_arg(arguments, long);
}

/* The recorder's own, some of which are on a thread that the program knows nothing of. */
static bool is_from_runtime(const void *caller)
{
    return object_at(caller) == object_at(CATCHING);
}

static bool is_futex_wait(long call, const long words[ARGUMENT_LIMIT])
{
    int operation = (int)words[1] & FUTEX_CMD_MASK;
    return call == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET);
}

EXPORTED long syscall(long call, ...)
{
    long words[ARGUMENT_LIMIT];
    va_list arguments;
    va_start(arguments, call);
    take_words(words, 0, arguments);
    va_end(arguments);
    /* Some programs reset every signal this way, and the next sample would then kill them. */
    if (call == SYS_rt_sigaction && (int)words[0] == SAMPLING_SIGNAL &&
        words[3] == sizeof(uint64_t) &&
        hidden_signal_swap_action((const void *)words[1], (void *)words[2]))
        return 0;
    before_sandboxing_call(call, words);
    if (is_futex_wait(call, words) && wait_probe_is_on() && !is_from_runtime(CALLER))
        return WAITED(
            WAIT_FUTEX, words[0], words[3] ? WAIT_IS_LIMITED : 0,
            next_syscall()(call, words[0], words[1], words[2], words[3], words[4], words[5]));
    if (call != SYS_rt_sigaction)
        return next_syscall()(call, words[0], words[1], words[2], words[3], words[4], words[5]);
    struct action_change change = CATCHING->begin_action_change((int)words[0]);
    long result = next_syscall()(call, words[0], words[1], words[2], words[3]);
    CATCHING->end_action_change(&change);
    return result;
}

EXPORTED int prctl(int option, ...)
{
    long words[ARGUMENT_LIMIT] = {option};
    va_list arguments;
    va_start(arguments, option);
    take_words(words, 1, arguments);
    va_end(arguments);
    before_sandboxing_call(SYS_prctl, words);
    return next_prctl()(option, words[1], words[2], words[3], words[4]);
}
