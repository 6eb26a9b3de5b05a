/* The JVM's components as modules of the recorder, and the way from a name to one. */
#ifndef TDFT_JVM_AGENT_COMPONENTS_H
#define TDFT_JVM_AGENT_COMPONENTS_H

#include "base/atomic.h"

#include <tdftrace/generated.h>

enum {
    COMPONENT_NAME_SIZE = 128,
    COMPONENT_BUCKET_BITS = 8
};

struct jvm_component {
    struct tdft_module module;
    uint64_t key;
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

/* A name's first eight bytes. Its address is no key, since libraries come and go. */
static inline uint64_t component_key(const char *name)
{
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof key && name[i]; i++)
        key = key << 8 | (uint8_t)name[i];
    return key;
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
    bool is_whole_name = key >> 56 == 0;
    for (size_t i = sizeof key; !is_whole_name && i < COMPONENT_NAME_SIZE - 1; i++) {
        if (component->name[i] != name[i])
            return false;
        is_whole_name = name[i] == '\0';
    }
    return true;
}

static inline struct tdft_module *module_of_tracepoint(const char *name, unsigned id)
{
    uint64_t key = component_key(name);
    /* Both loads pair with the exchange in link_component. */
    for (struct jvm_component *each = LOAD_ACQUIRE(*component_bucket(key)); each;
         each = LOAD_ACQUIRE(each->next)) {
        if (component_has(each, key, name, id))
            return &each->module;
    }
    return add_undefined_module(name, id);
}

#endif
