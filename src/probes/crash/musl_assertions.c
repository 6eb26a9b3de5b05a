/* glibc keeps the text of a failed assertion for debuggers. This does the same for musl. */
#include "probes/common/interpose.h"

#ifndef __GLIBC__

#include "probes/common/next_function.h"
#include "runtime/crash/abort_message.h"

_Noreturn void __assert_fail(const char *condition, const char *file, int line,
                             const char *function);

EXPORTED const struct abort_message *__abort_msg;

NEXT_FUNCTION(__assert_fail)

EXPORTED void __assert_fail(const char *condition, const char *file, int line, const char *function)
{
    static _Alignas(struct abort_message) char room[1024];
    static bool is_taken;
    /* Of threads that fail together, only the first would have its text there. */
    if (EXCHANGE(is_taken, true)) {
        STORE_RELEASE(__abort_msg, NULL);
    } else {
        struct abort_message *message = (struct abort_message *)room;
        snprintf(message->text, sizeof room - sizeof *message, "%s:%d: %s: Assertion `%s' failed.",
                 file, line, function, condition);
        STORE_RELEASE(__abort_msg, message);
    }
    next___assert_fail()(condition, file, line, function);
    __builtin_unreachable();
}

#endif
