#include "runtime/subscribers.h"

#include "runtime/futex.h"
#include "runtime/recorder.h"

#include <errno.h>
#include <tdftrace/tdftrace.h>

static struct {
    tdft_subscriber *subscriber; /* null while the slot is unused */
    void *context;
    uint32_t calls; /* under way */
} slots[8];

void call_subscribers(const struct hit *hit, const char *message, size_t size)
{
    (void)size;
    struct tdft_delivery event = {hit->module->name, hit->id,
                                  slice_of(hit_definition(hit)->name).data, message};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (!LOAD_RELAXED(slots[i].subscriber))
            continue;
        /* Pairs with the addition in tdft_unsubscribe: it sees our call, or we see its null. */
        FETCH_ADD(slots[i].calls, 1);
        tdft_subscriber *subscriber = LOAD_ACQUIRE(slots[i].subscriber);
        if (subscriber)
            subscriber(&event, slots[i].context);
        FETCH_SUB(slots[i].calls, 1);
    }
}

void subscribers_after_fork(void)
{
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        slots[i].calls = this_thread.inside > 1 && slots[i].calls > 0;
}

int tdft_subscribe(tdft_subscriber *subscriber, void *context)
{
    struct guard guard;
    recorder_lock(&guard);
    size_t i = 0;
    while (i < COUNT_OF(slots) &&
           (LOAD_RELAXED(slots[i].subscriber) || LOAD_ACQUIRE(slots[i].calls) > 0))
        i++;
    if (i < COUNT_OF(slots)) {
        slots[i].context = context;
        /* Pairs with the acquire in call_subscribers. */
        STORE_RELEASE(slots[i].subscriber, subscriber);
    }
    recorder_unlock(&guard);
    if (i < COUNT_OF(slots))
        return 0;
    errno = ENOSPC;
    return -1;
}

int tdft_unsubscribe(tdft_subscriber *subscriber, void *context)
{
    struct guard guard;
    recorder_lock(&guard);
    size_t i = 0;
    while (i < COUNT_OF(slots) &&
           (LOAD_RELAXED(slots[i].subscriber) != subscriber || slots[i].context != context))
        i++;
    if (i < COUNT_OF(slots))
        STORE_RELAXED(slots[i].subscriber, NULL);
    recorder_unlock(&guard);
    if (i == COUNT_OF(slots)) {
        errno = ENOENT;
        return -1;
    }
    while (!this_thread.inside && FETCH_ADD(slots[i].calls, 0) > 0)
        pause_ns(20000);
    return 0;
}
