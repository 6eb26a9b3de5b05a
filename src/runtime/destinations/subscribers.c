#include "runtime/destinations/subscribers.h"

#include "base/atomic.h"
#include "base/invariant.h"
#include "runtime/basics/futex.h"
#include "runtime/basics/this_thread.h"
#include "runtime/ring/recorder.h"

struct subscription {
    tdft_subscriber *subscriber; /* null while the slot is unused */
    void *context;
    uint32_t calls; /* under way */
};

static struct subscription slots[8];

void call_subscribers(const struct hit *hit, const char *message, size_t size)
{
    (void)size;
    struct tdft_delivery event = {hit->module->name, hit->id,
                                  slice_of(hit_definition(hit)->name).data, message};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (!LOAD_RELAXED(slots[i].subscriber))
            continue;
        /* Pairs with the addition in subscribers_await_calls: it sees our call, or we the null. */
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

bool subscribers_add(tdft_subscriber *subscriber, void *context)
{
    INVARIANT(holds_recorder_lock());
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (LOAD_RELAXED(slots[i].subscriber) || LOAD_ACQUIRE(slots[i].calls) > 0)
            continue;
        slots[i].context = context;
        /* Pairs with the acquire in call_subscribers. */
        STORE_RELEASE(slots[i].subscriber, subscriber);
        return true;
    }
    return false;
}

struct subscription *subscribers_remove(tdft_subscriber *subscriber, void *context)
{
    INVARIANT(holds_recorder_lock());
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (LOAD_RELAXED(slots[i].subscriber) != subscriber || slots[i].context != context)
            continue;
        STORE_RELAXED(slots[i].subscriber, NULL);
        return &slots[i];
    }
    return NULL;
}

void subscribers_await_calls(struct subscription *removed)
{
    while (!this_thread.inside && FETCH_ADD(removed->calls, 0) > 0)
        pause_ns(20000);
}
