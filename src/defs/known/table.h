/* The tables of known tracepoints: one for each topic, and each tracepoint in only one of them. */
#ifndef TDFT_DEFS_KNOWN_TABLE_H
#define TDFT_DEFS_KNOWN_TABLE_H

#include "template/types.h"

#include <stdint.h>

/* A table of these ends with a null component. */
struct known_tracepoint {
    const char *component;
    uint16_t id;
    uint8_t type;
    uint8_t level;
    const char *name;
    const char *format;
};

extern const struct known_tracepoint known_causes[], known_collections[], known_shared_cache[],
    known_jvmti[], known_port[], known_compiler[], known_methods[];

/* Ends with null. */
extern const struct known_tracepoint *const known_tables[];

#endif
