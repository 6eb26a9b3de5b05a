/* Finds OpenJ9's trace engine in a process: its clock, its options and its buffers. */
#ifndef TDFT_PROCESS_MEMORY_JVM_ENGINE_H
#define TDFT_PROCESS_MEMORY_JVM_ENGINE_H

#include "process_memory/signs.h"

typedef VECTOR(uint64_t) address_list;

struct jvm_engine {
    uint64_t address; /* of its global block; 0 if only buffers were found */
    bool has_shut_down;
    bool queues_buffers; /* for an output file; else each is a ring */
    uint64_t start_ticks;
    uint64_t start_ms;
    uint32_t generations;
    /* Each is empty where it could not be read. */
    const char *service;
    const char *startup_options;
    const char *trace_options;      /* one to a line */
    const char *definition_folders; /* separated by semicolons */

    uint32_t buffer_size;
    uint32_t record_size; /* the record is the last part of a buffer */
    address_list buffers;
    bool has_whole_list;
    size_t missing_buffers; /* of those that it counts */
    struct arena arena;
};

enum search_depth {
    SEARCH_BRIEFLY,
    SEARCH_UNTIL_FOUND
};

/*
 * Searches the large regions only if the small ones lack a sound engine. False if there is not
 * even a buffer. Free the engine either way.
 */
bool find_jvm_engine(struct jvm_engine *engine, struct address_space *space, struct search *search,
                     enum search_depth depth);
void jvm_engine_free(struct jvm_engine *engine);

bool is_plausible_date(uint64_t ms);

#endif
