/*
 * Threads that libc starts for SIGEV_THREAD. One may begin after its timer is deleted, so nothing
 * is kept for a timer: each function gets a stand-in for good, and the value passes unchanged.
 */
#include "base/slice.h"
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/threads/thread_life.h"

#include <mqueue.h>
#include <time.h>

/* clang-format off */
#define EACH_STAND_IN(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
/* clang-format on */

typedef void notify_function(union sigval);

#define DECLARE_STAND_IN(index) static notify_function notify_##index;
#define NAME_STAND_IN(index) notify_##index,
EACH_STAND_IN(DECLARE_STAND_IN)
static notify_function *const stand_ins[] = {EACH_STAND_IN(NAME_STAND_IN)};
static notify_function *functions[COUNT_OF(stand_ins)];

#define DEFINE_STAND_IN(index)                                                                     \
    static void notify_##index(union sigval value)                                                 \
    {                                                                                              \
        note_thread_start();                                                                       \
        LOAD_ACQUIRE(functions[index])(value);                                                     \
    }
EACH_STAND_IN(DEFINE_STAND_IN)

NEXT_FUNCTION(mq_notify)

static notify_function *stand_in_for(notify_function *function)
{
    for (size_t i = 0; function && i < COUNT_OF(stand_ins); i++) {
        notify_function *found = NULL;
        if (COMPARE_EXCHANGE(functions[i], found, function) || found == function)
            return stand_ins[i];
    }
    return function;
}

/* False if the event needs no change. */
static bool redirect(const struct sigevent *event, struct sigevent *changed)
{
    if (!event || !threads_are_watched() || event->sigev_notify != SIGEV_THREAD)
        return false;
    *changed = *event;
    changed->sigev_notify_function = stand_in_for(event->sigev_notify_function);
    return true;
}

/* A sample would look like an expiry to musl's thread for a timer, which waits for that signal. */
#ifdef __GLIBC__
NEXT_FUNCTION(timer_create)

EXPORTED int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer)
{
    struct sigevent changed;
    return next_timer_create()(clock, redirect(event, &changed) ? &changed : event, timer);
}
#endif

EXPORTED int mq_notify(mqd_t queue, const struct sigevent *event)
{
    struct sigevent changed;
    return next_mq_notify()(queue, redirect(event, &changed) ? &changed : event);
}
