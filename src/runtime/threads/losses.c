#include "runtime/threads/losses.h"

#include "base/calendar.h"
#include "runtime/ring/recorder.h"
#include "runtime/threads/alias.h"
#include "runtime/threads/identity.h"

static struct loss *own_entry(void)
{
    return this_thread.loss_entry ? &recorder_header()->losses[this_thread.loss_entry - 1] : NULL;
}

/* When all entries are taken, threads share the first, which names none. */
static struct loss *take_entry(void)
{
    struct loss *losses = recorder_header()->losses;
    struct guard guard;
    guard_begin(&guard);
    uint64_t thread = this_thread.alias ? this_thread.alias->id : own_thread_id();
    uint8_t index = LOSS_ENTRIES - 1;
    for (uint64_t nobody = 0; index > 0 && !COMPARE_EXCHANGE(losses[index].thread, nobody, thread);
         nobody = 0)
        index--;
    this_thread.loss_entry = index + 1;
    STORE_RELAXED(losses[index].time_ns, clock_ns(CLOCK_MONOTONIC));
    guard_end(&guard);
    return &losses[index];
}

void losses_count_one(void)
{
    struct loss *entry = own_entry();
    FETCH_ADD((entry ? entry : take_entry())->count, 1);
}

uint64_t losses_pending(void)
{
    return this_thread.loss_entry > 1 ? LOAD_RELAXED(own_entry()->count) : 0;
}

void losses_reported(uint64_t count)
{
    struct loss *entry = own_entry();
    if (FETCH_SUB(entry->count, count) != count)
        return;
    this_thread.loss_entry = 0;
    /* Pairs with the exchange in take_entry. */
    STORE_RELEASE(entry->thread, 0);
}
