/*
 * Some programs go round libc to reset every signal, often between fork and exec. The next sample
 * would then kill them.
 */
#include "probes/hidden_signal.h"
#include "probes/interpose.h"
#include "probes/next_function.h"

#include <stdarg.h>
#include <sys/syscall.h>

enum {
    ARGUMENT_LIMIT = 6
};

NEXT_FUNCTION(syscall)

/* Like libc's, it passes on six arguments however many it was given. */
EXPORTED long syscall(long call, ...)
{
    long words[ARGUMENT_LIMIT];
    va_list arguments;
    va_start(arguments, call);
    for (int i = 0; i < ARGUMENT_LIMIT; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (call == SYS_rt_sigaction && (int)words[0] == SETXID_SIGNAL &&
        words[3] == sizeof(uint64_t) &&
        hidden_signal_swap_action((const void *)words[1], (void *)words[2]))
        return 0;
    return next_syscall()(call, words[0], words[1], words[2], words[3], words[4], words[5]);
}
