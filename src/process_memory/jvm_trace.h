/* A JVM's trace, taken from its memory, as an input that the .trc decoder reads. */
#ifndef TDFT_PROCESS_MEMORY_JVM_TRACE_H
#define TDFT_PROCESS_MEMORY_JVM_TRACE_H

#include "input/input.h"
#include "process_memory/jvm_engine.h"

struct jvm_trace {
    struct input *input; /* the caller's; null if no buffer could be read */
    size_t held_size;
    size_t unsteady_buffers;
    size_t damaged_buffers;
    size_t excess_buffers;
    char example[64]; /* the thread of one unsteady buffer */
};

struct jvm_trace copy_jvm_trace(struct address_space *space, const struct jvm_engine *engine,
                                const char *name);

/* Says which buffers were left out, and why. False, and nothing, if none was. */
bool put_lost_buffers(struct sink *out, const struct jvm_trace *trace);

#endif
