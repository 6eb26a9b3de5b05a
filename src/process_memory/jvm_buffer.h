/* Copies one of a JVM's buffers, which its thread may be writing. */
#ifndef TDFT_PROCESS_MEMORY_JVM_BUFFER_H
#define TDFT_PROCESS_MEMORY_JVM_BUFFER_H

#include "process_memory/jvm_engine.h"
#include "process_memory/jvm_entries.h"

enum {
    JVM_THREAD_NAME_LIMIT = 512
};

struct buffer_head {
    uint64_t address;
    uint32_t flags;
    uint64_t last_ticks;
    uint64_t wrap_ticks;
    /* A true pair, though it may be far older than the events. */
    uint64_t write_ticks;
    uint64_t write_ms;
    uint64_t thread_ids[3];
    uint32_t first;
    uint32_t last;
};

struct buffer_copier {
    struct address_space *space;
    const struct jvm_engine *engine;
    unsigned pauses; /* so far, for all buffers */
    uint8_t *copies[2];

    /* Of the last buffer. */
    struct buffer_head head;
    char thread_name[JVM_THREAD_NAME_LIMIT + 1];
    struct history history;
};

enum buffer_outcome {
    BUFFER_COPIED,
    BUFFER_UNUSED,
    BUFFER_UNSTEADY, /* it changed too fast, or stands in the middle of an entry */
    BUFFER_DAMAGED,  /* absent or garbled */
};

struct buffer_copier buffer_copier_for(struct address_space *space,
                                       const struct jvm_engine *engine);
void buffer_copier_free(struct buffer_copier *copier);

bool read_buffer_head(struct buffer_copier *copier, uint64_t address, struct buffer_head *head);
/* Whether it holds events that are not yet in the output file, for an engine that queues. */
bool is_unwritten(const struct buffer_head *head);

enum buffer_outcome copy_buffer(struct buffer_copier *copier, uint64_t address);
/* Joins one thread's queued buffers, oldest first, in memory that stands still. */
enum buffer_outcome copy_queue(struct buffer_copier *copier, const struct buffer_head heads[],
                               size_t count);

#endif
