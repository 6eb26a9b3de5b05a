#include "reports/verdict/native_termination.h"

#include "reports/verdict/crash_phrases.h"
#include "reports/verdict/native_words.h"

static const char *const throwing[] = {"__cxa_throw", "__cxa_rethrow", "std::rethrow_exception",
                                       "__cxa_rethrow_primary_exception", NULL};
/* These call std::terminate only for an exception that may go no further. */
static const char *const stopping[] = {"__gxx_personality_v0", "__cxa_call_terminate",
                                       "__clang_call_terminate", "__cxa_call_unexpected", NULL};
static const char *const terminating[] = {"std::terminate", "std::__terminate", "__terminate",
                                          NULL};
static const char *const dropping_thread[] = {
    "std::thread::~thread", "std::thread::operator=", "std::__1::thread::~thread", NULL};

static void tell_of_uncaught(const struct inquiry *inquiry, const struct crash_cause *cause,
                             const struct crash_stack *stack)
{
    const char *type = spelled_exception_type(inquiry, cause);
    bool is_at_throw = find_crash_frame(stack, throwing) != NULL;
    bool is_for_memory = type && strcmp(type, "std::bad_alloc") == 0;
    inquiry->verdict->cause =
        is_for_memory ? CAUSE_NATIVE_MEMORY_EXHAUSTED : CAUSE_UNCAUGHT_EXCEPTION;
    set_headline(inquiry, "%s", type ? type : "uncaught exception");
    tell(inquiry, "%s ended the program with an uncaught %s, %s%s", the_thread(inquiry, true),
         type ? type : "exception of unknown type",
         is_at_throw ? "thrown" : "which reached std::terminate", own_place(inquiry, stack));
    if (cause->exception_text[0])
        tell(inquiry, "; its what() is \"%s\"", cause->exception_text);
    tell(inquiry, ".");
    if (is_for_memory)
        advise_memory_report(inquiry);
    else if (!is_at_throw)
        advise(inquiry, "The frames of the throw had been unwound. To see them, use 'catch throw' "
                        "in gdb.");
}

/* The library's current exception is one that was caught, and its message blames that wrongly. */
static void tell_of_call(const struct inquiry *inquiry, const struct crash_cause *cause,
                         const struct crash_stack *stack)
{
    const char *type =
        cause->flags & CRASH_EXCEPTION_IS_GUESSED ? NULL : spelled_exception_type(inquiry, cause);
    bool is_for_thread = find_crash_frame(stack, dropping_thread) != NULL;
    set_headline(inquiry, "std::terminate");
    tell(inquiry, "%s called std::terminate%s%s", the_thread(inquiry, true),
         own_place(inquiry, stack), is_for_thread ? ", for a std::thread that was not joined" : "");
    if (type && cause->exception_text[0])
        tell(inquiry, ", while it handled a caught %s, whose what() is \"%s\".", type,
             cause->exception_text);
    else if (type)
        tell(inquiry, ", while it handled a caught %s.", type);
    else
        tell(inquiry, is_for_thread ? "." : ", and no exception is known to have been active.");
    if (is_for_thread)
        advise(inquiry, "Join or detach the thread on every way out of its scope, exceptions "
                        "included.");
    else
        advise(inquiry, "Look there for a std::thread that is destroyed unjoined, a call of a pure "
                        "virtual function, or an exception that leaves a noexcept function.");
}

bool tell_of_termination(const struct inquiry *inquiry, const struct crash_cause *cause,
                         const struct crash_stack *stack)
{
    if (find_crash_frame(stack, throwing) || find_crash_frame(stack, stopping))
        tell_of_uncaught(inquiry, cause, stack);
    else if (find_crash_frame(stack, terminating))
        tell_of_call(inquiry, cause, stack);
    else
        return false;
    return true;
}
