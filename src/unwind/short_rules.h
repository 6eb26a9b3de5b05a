/*
 * What .eh_frame says of a return address, cut down to one word and cached. Nearly every frame
 * needs only the stack pointer, the frame pointer and two offsets.
 */
#ifndef TDFT_UNWIND_SHORT_RULES_H
#define TDFT_UNWIND_SHORT_RULES_H

#include "base/atomic.h"

#include <stdint.h>

enum short_kind {
    SHORT_FROM_STACK_POINTER,
    SHORT_FROM_FRAME_POINTER,
    SHORT_OUTERMOST,
    SHORT_UNDESCRIBED,
    SHORT_NO_CODE,
    SHORT_WILL_NOT_DO /* as for a signal frame, or a stack that is realigned */
};

union short_rule {
    uint64_t word;
    struct {
        uint32_t kind : 4;
        uint32_t cfa_offset : 28;
        /* In words beneath the CFA. 0: the frame pointer is unchanged. */
        uint16_t return_place;
        uint16_t frame_pointer_place;
    };
};

/*
 * Code that can be unloaded has an identity, which tells it from any other that is ever at its
 * address. That of other code is 0. This is the last such object that a walk met; it starts zeroed.
 */
struct passing_code {
    uintptr_t start;
    uintptr_t size;
    uint64_t identity;
};

enum {
    RULE_CACHE_BITS = 15
};

/* There is no lock. An entry that is half written fails its check. */
struct cached_rule {
    uint64_t check;
    uint64_t rule;
};

/* In pairs, each of which shares a cache line. */
extern __attribute__((visibility("hidden"))) struct cached_rule rule_cache[1 << RULE_CACHE_BITS];

static inline struct cached_rule *cache_pair_of(uintptr_t address)
{
    return &rule_cache[((address ^ address >> RULE_CACHE_BITS) * 2) % (1 << RULE_CACHE_BITS)];
}

/* `key` is the address, plus the identity of its code. */
static inline uint64_t rule_check(uint64_t key, uint64_t rule)
{
    return key + rule * 0x9e3779b97f4a7c15;
}

static inline bool read_cached_rule(const struct cached_rule *entry, uint64_t key,
                                    union short_rule *rule)
{
    rule->word = LOAD_RELAXED(entry->rule);
    return LOAD_RELAXED(entry->check) == rule_check(key, rule->word);
}

static inline bool find_cached_rule(uintptr_t return_address, uint64_t identity,
                                    union short_rule *rule)
{
    const struct cached_rule *pair = cache_pair_of(return_address);
    return read_cached_rule(&pair[0], return_address + identity, rule) ||
           read_cached_rule(&pair[1], return_address + identity, rule);
}

/* Works it out if need be. It also gives the identity of the code there. The address is not 0. */
union short_rule find_short_rule(uintptr_t return_address, struct passing_code *passing,
                                 uint64_t *identity);

/* After dlclose. Only objects with no build id need it, to be told from their successors. */
void distrust_short_rules(void);

#endif
