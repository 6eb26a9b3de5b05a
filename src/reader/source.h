/* What a file format provides to the reader, and what it may call. */
#ifndef TDFT_READER_SOURCE_H
#define TDFT_READER_SOURCE_H

#include "reader/trace.h"

/* Events in their own order: one thread's, as a rule. */
struct track {
    const struct track_type *type;
    struct trace *trace;
    struct process *process;
};

struct track_type {
    void *(*open)(struct track *track);
    bool (*next)(void *reader, struct event *event);
    void (*close)(void *reader);
};

void trace_say(struct trace *trace, const char *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void trace_damage(struct trace *trace, const struct input *input, uint64_t offset,
                  const char *what);

/* Returns how many bytes there were. An error counts as damage. */
size_t input_read(struct trace *trace, const struct input *input, uint64_t offset, void *bytes,
                  size_t size);

struct process *process_create(struct trace *trace, const struct input *input);
void process_release(struct process *process);

/* The first value given for a key stays. */
void process_set_property(struct trace *trace, struct process *process, struct slice key,
                          struct slice value);

struct component *component_create(struct trace *trace, struct process *process, struct slice name,
                                   struct slice container);
const struct module *trace_find_definitions(struct trace *trace, const struct component *component);

/* The name ends at its first NUL. */
const struct thread_name *find_writer(struct trace *trace, struct process *process, uint64_t id,
                                      struct slice text);

#endif
