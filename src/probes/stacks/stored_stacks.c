#include "probes/stacks/stored_stacks.h"

#include "base/atomic.h"
#include "probes/common/interpose.h"
#include "probes/stacks/own_pages.h"
#include "runtime/api/for_probes.h"

enum {
    BUCKET_SIZE = 8,
    FIRST_LEVEL_BITS = 8,
    BITS_PER_LEVEL = 2,
    LEVEL_COUNT = 7
};

struct entry {
    uint64_t key;    /* 0: free */
    uint32_t number; /* 0 for a moment, after the key is set */
};

/* Entries never move. A key whose bucket is full goes to the next level, which is larger. */
struct levels {
    void *buckets[LEVEL_COUNT];
};

static void *levels;

static struct entry *bucket_of(uint64_t key, unsigned level, bool may_add)
{
    struct levels *all = own_pages_at(&levels, sizeof *all);
    if (!all || (!may_add && !LOAD_RELAXED(all->buckets[level])))
        return NULL;
    unsigned bits = FIRST_LEVEL_BITS + level * BITS_PER_LEVEL;
    struct entry *entries =
        own_pages_at(&all->buckets[level], BUCKET_SIZE * sizeof *entries << bits);
    return entries ? &entries[(key >> (64 - bits)) * BUCKET_SIZE] : NULL;
}

static struct entry *entry_of(uint64_t key, bool may_add)
{
    for (unsigned level = 0; level < LEVEL_COUNT; level++) {
        struct entry *bucket = bucket_of(key, level, may_add);
        if (!bucket)
            return NULL;
        for (size_t i = 0; i < BUCKET_SIZE; i++) {
            uint64_t found = LOAD_RELAXED(bucket[i].key);
            if (found == 0 && !may_add)
                return NULL;
            if ((found == 0 && COMPARE_EXCHANGE(bucket[i].key, found, key)) || found == key)
                return &bucket[i];
        }
    }
    return NULL;
}

uint32_t find_stored_stack(uint64_t key)
{
    const struct entry *entry = entry_of(key, false);
    return entry ? LOAD_ACQUIRE(entry->number) : 0;
}

/* Two threads that meet a new stack at the same moment both store it, which does no harm. */
uint32_t store_stack_once(uint64_t key, void *const *frames, int depth)
{
    uint32_t number = find_stored_stack(key);
    if (number)
        return number;
    for (int i = 0; i < depth; i++)
        note_code((const char *)frames[i] - 1);
    number = tdft_private_store_stack(frames, (size_t)depth);
    struct entry *entry = number ? entry_of(key, true) : NULL;
    if (entry)
        STORE_RELEASE(entry->number, number);
    return number;
}

/* For kernels and emulators that do not wipe pages. */
static void forget_parents_stacks(void)
{
    levels = NULL;
}

__attribute__((constructor(102))) static void forget_stacks_in_children(void)
{
    tdft_private_call_in_children(forget_parents_stacks);
}
