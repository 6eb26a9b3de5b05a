/* The JVM's components as modules of the recorder, and the way from a name to one. */
#ifndef TDFT_JVM_AGENT_COMPONENTS_H
#define TDFT_JVM_AGENT_COMPONENTS_H

#include "base/atomic.h"

#include <tdftrace/short_text.h>

enum {
    COMPONENT_NAME_SIZE = 128,
    COMPONENT_BUCKET_BITS = 8
};

struct jvm_component {
    struct tdft_module module;
    uint64_t key; /* the name's first word; its address is no key, since libraries come and go */
    struct jvm_component *next; /* in its bucket */
    char name[COMPONENT_NAME_SIZE];
};

/* Lists that only grow, at their ends, so that one from a .dat file comes before its overflow. */
extern struct jvm_component *component_buckets[1 << COMPONENT_BUCKET_BITS];

/* Registers the modules of the .dat files in this folder. Returns whether there were any. */
bool load_components(const char *folder);

/* Those from .dat files, by index from 0. Null past the last. */
const struct tdft_module *defined_module(size_t index);

/* As many as any module has, and all empty. */
const struct tdft_definition *blank_definitions(void);

/*
 * A module with blank definitions, for a tracepoint that no .dat file has. The recorder registers
 * it at its first event. Null if there is no room. Safe in the listener.
 */
struct tdft_module *add_undefined_module(const char *name, unsigned id);

/* Up to eight bytes of a text, padded with zeros. The rest of their page can always be read. */
__attribute__((no_sanitize("address", "thread"))) static inline uint64_t text_word(const char *text)
{
    typedef uint64_t loose_word __attribute__((aligned(1), may_alias));
    uint64_t word = 0;
    if (TDFT_UNLIKELY((uintptr_t)text % TDFT_SMALLEST_PAGE > TDFT_SMALLEST_PAGE - sizeof word)) {
        for (size_t i = 0; i < sizeof word && text[i]; i++)
            word |= (uint64_t)(uint8_t)text[i] << 8 * i;
        return word;
    }
    word = *(const loose_word *)text;
    /* The lowest of these bits is the top one of the first NUL. */
    uint64_t nuls = (word - 0x0101010101010101) & ~word & 0x8080808080808080;
    return word & (nuls ^ (nuls - 1));
}

static inline struct jvm_component **component_bucket(uint64_t key)
{
    return &component_buckets[key * 0x9e3779b97f4a7c15 >> (64 - COMPONENT_BUCKET_BITS)];
}

static inline bool component_has(const struct jvm_component *component, uint64_t key,
                                 const char *name, unsigned id)
{
    if (component->key != key || id >= component->module.count)
        return false;
    for (size_t i = sizeof key; key >> 56 != 0 && i + sizeof key < COMPONENT_NAME_SIZE;
         i += sizeof key) {
        key = text_word(name + i);
        if (memcmp(component->name + i, &key, sizeof key) != 0)
            return false;
    }
    return true;
}

static inline struct tdft_module *module_of_tracepoint(const char *name, unsigned id)
{
    uint64_t key = text_word(name);
    /* Both loads pair with the exchange in link_component. */
    for (struct jvm_component *each = LOAD_ACQUIRE(*component_bucket(key)); each;
         each = LOAD_ACQUIRE(each->next)) {
        if (component_has(each, key, name, id))
            return &each->module;
    }
    return add_undefined_module(name, id);
}

#endif
