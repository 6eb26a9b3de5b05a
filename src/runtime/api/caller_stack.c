#include "runtime/api/caller_stack.h"

#include "base/atomic.h"
#include "runtime/api/for_probes.h"
#include "runtime/basics/warn.h"
#include "runtime/ring/recorder.h"
#include "unwind/quick_unwind.h"

enum {
    SET_COUNT = 1 << 13,
    SET_SIZE = 4,
    NUMBER_MASK = (1 << 24) - 1
};

/* The top of a stack's hash, and its number or 0 for no room. One pushed out is stored again. */
static uint64_t known[SET_COUNT][SET_SIZE];

/* A forked child has a recording of its own, and with it other numbers. */
static uint64_t hash_of(void *const *frames, size_t count, uint64_t objects)
{
    uint64_t hash = recorder.identity.recording + objects;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ (uintptr_t)frames[i]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

static uint32_t store_new(void *const *frames, size_t count)
{
    static bool has_warned;
    uint32_t number = tdft_private_store_stack(frames, count);
    if (number == 0 && !recorder_is_stopped() && !EXCHANGE(has_warned, true))
        warn("there is no room for more stacks, so events that come by a new path get none; "
             "give ring= a larger size",
             NULL);
    return number;
}

static uint32_t number_of(void *const *frames, size_t count, uint64_t objects)
{
    uint64_t hash = hash_of(frames, count, objects);
    uint64_t check = hash & ~(uint64_t)NUMBER_MASK;
    uint64_t *set = known[hash % SET_COUNT];
    uint64_t *place = &set[hash / SET_COUNT % SET_SIZE];
    for (size_t i = 0; i < SET_SIZE; i++) {
        /* Pairs with the release below, so that the stack is in the ring before our event. */
        uint64_t entry = LOAD_ACQUIRE(set[i]);
        if ((entry & ~(uint64_t)NUMBER_MASK) == check)
            return entry & NUMBER_MASK;
        if (entry == 0)
            place = &set[i];
    }
    uint32_t number = store_new(frames, count);
    if (number <= NUMBER_MASK && (number > 0 || LOAD_RELAXED(*place) == 0))
        STORE_RELEASE(*place, check | number);
    return number;
}

uint32_t store_caller_stack(const void *caller)
{
    if (recorder_is_stopped())
        return 0;
    void *frames[FRAME_LIMIT];
    uint64_t objects;
    size_t count = (size_t)unwind_quickly(frames, &objects);
    size_t ours = 0;
    while (ours < count && frames[ours] != caller)
        ours++;
    /* A signal handler has traced meanwhile. Too many frames are better than too few. */
    if (ours == count)
        ours = 0;
    return count > 0 ? number_of(frames + ours, count - ours, objects) : 0;
}
