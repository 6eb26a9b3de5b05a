#include "runtime/crash/option.h"

#include "base/thread_end.h"
#include "loader/loaded_object.h"
#include "loader/redirect.h"
#include "runtime/basics/warn.h"
#include "runtime/crash/catching.h"
#include "runtime/ring/recorder.h"
#include "signals/signal_stack.h"
#include "signals/thread_start.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): these make names and declarations */
/* clang-format off */
#define EACH_SIGNAL_FUNCTION(X) \
    X(signal) X(bsd_signal) X(ssignal) X(sysv_signal) X(__sysv_signal) X(sigset)
#define EACH_REDIRECTED(X) EACH_SIGNAL_FUNCTION(X) \
    X(sigaction) X(__sigaction) X(sigaltstack) X(sigprocmask) X(pthread_sigmask) \
    X(pthread_create) X(thrd_create) X(_exit) X(_Exit) X(execv) X(execvp) X(execve) X(execvpe)
/* clang-format on */

#define NUMBER(name) AT_##name,
enum {
    EACH_REDIRECTED(NUMBER) REDIRECTED_COUNT
};

static struct redirection redirections[REDIRECTED_COUNT];
static pthread_key_t end_key;

#define CATCHING tdft_private_crash_catching()
#define ORIGINAL(name) ((__typeof__(&wrap_##name))redirections[AT_##name].original)

#define WRAP_ACTION_CHANGE(type, name, parameters, arguments)                                      \
    static type wrap_##name parameters                                                             \
    {                                                                                              \
        struct action_change change = CATCHING->begin_action_change(number);                       \
        type result = ORIGINAL(name) arguments;                                                    \
        CATCHING->end_action_change(&change);                                                      \
        return result;                                                                             \
    }
#define WRAP_SIGNAL(name)                                                                          \
    WRAP_ACTION_CHANGE(sighandler_t, name, (int number, sighandler_t handler), (number, handler))
#define WRAP_SIGACTION(name)                                                                       \
    WRAP_ACTION_CHANGE(int, name,                                                                  \
                       (int number, const struct sigaction *action, struct sigaction *earlier),    \
                       (number, action, earlier))

#define WRAP_MASK_CHANGE(name)                                                                     \
    static int wrap_##name(int how, const sigset_t *set, sigset_t *earlier)                        \
    {                                                                                              \
        return change_mask_through(ORIGINAL(name), how, set, earlier);                             \
    }

#define WRAP_EXIT(name)                                                                            \
    static void wrap_##name(int status)                                                            \
    {                                                                                              \
        CATCHING->before_exit();                                                                   \
        ORIGINAL(name)(status);                                                                    \
    }

#define WRAP_EXEC(name, parameters, arguments)                                                     \
    static int wrap_##name parameters                                                              \
    {                                                                                              \
        bool were_hidden = block_hidden_faults();                                                  \
        int result = ORIGINAL(name) arguments;                                                     \
        if (were_hidden)                                                                           \
            hide_blocked_faults();                                                                 \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

typedef char *const word_list[];

EACH_SIGNAL_FUNCTION(WRAP_SIGNAL)
WRAP_SIGACTION(sigaction)
WRAP_SIGACTION(__sigaction)
WRAP_MASK_CHANGE(sigprocmask)
WRAP_MASK_CHANGE(pthread_sigmask)
WRAP_EXIT(_exit)
WRAP_EXIT(_Exit)
WRAP_EXEC(execv, (const char *path, word_list words), (path, words))
WRAP_EXEC(execvp, (const char *name, word_list words), (name, words))
WRAP_EXEC(execve, (const char *path, word_list words, word_list variables),
          (path, words, variables))
WRAP_EXEC(execvpe, (const char *name, word_list words, word_list variables),
          (name, words, variables))

static int wrap_sigaltstack(const stack_t *stack, stack_t *earlier)
{
    return signal_stack_swap(stack, earlier);
}

AT_THREAD_END static void end_thread(void *unused)
{
    (void)unused;
    if (!recorder_is_stopped())
        signal_stack_destroy();
}

static void start_thread(void)
{
    if (recorder_is_stopped())
        return;
    if (pthread_setspecific(end_key, &end_key) == 0)
        signal_stack_create();
    hide_blocked_faults();
}

static const struct thread_watch watch = {start_thread, block_hidden_faults, hide_blocked_faults};

static int wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *), void *argument)
{
    /* The recorder's own thread takes no signals. */
    if (in_guard())
        return ORIGINAL(pthread_create)(thread, attributes, run, argument);
    return create_watched_thread(&watch, ORIGINAL(pthread_create), thread, attributes, run,
                                 argument);
}

static int wrap_thrd_create(thrd_t *thread, thrd_start_t run, void *argument)
{
    return create_watched_c11_thread(&watch, ORIGINAL(thrd_create), thread, run, argument);
}

static bool are_probes_loaded(void)
{
    const struct link_map *object = first_object();
    while (object && !slice_ends_with(slice_of(object->l_name), "/libtdftrace-probes.so"))
        object = object->l_next;
    return object != NULL;
}

/* A plug-in with its own copy of the runtime now holds the process's handlers. */
static void stay_loaded(void)
{
    const struct link_map *own = own_object();
    /* By its address, since the name draws a warning from a static link. */
    const struct link_map *home = first_to_define("dlopen");
    if (!home || !own || own == first_object())
        return;
    void *(*open_library)(const char *, int) =
        (void *(*)(const char *, int))(uintptr_t)address_of(home, find_function(home, "dlopen"));
    open_library(own->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static void redirect_libc(void)
{
#define DESCRIBE(name)                                                                             \
    redirections[AT_##name] = (struct redirection){#name, (void (*)(void))wrap_##name,             \
                                                   first_to_define(#name), NULL, false};
    EACH_REDIRECTED(DESCRIBE)
    redirect(redirections, REDIRECTED_COUNT);
    if (redirections[AT_sigaction].has_failed)
        warn("cannot stand in front of sigaction; a handler of the program's will hide its crashes",
             NULL);
}

void catch_crashes_if_asked(void)
{
    static bool has_started;
    /* The probes heed the option themselves. */
    if (!recorder.startup.catches_crashes || EXCHANGE(has_started, true) || are_probes_loaded() ||
        pthread_key_create(&end_key, end_thread) != 0)
        return;
    int error = errno;
    stay_loaded();
    CATCHING->start(wrap_sigaltstack, NULL);
    signal_stack_create();
    /* A static program's calls cannot be redirected, so nothing may be hidden from it. */
    if (find_libc()) {
        redirect_libc();
        hide_blocked_faults();
    }
    errno = error;
}
