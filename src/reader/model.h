/* What a trace holds, whichever format it came in. All of it lives as long as its trace. */
#ifndef TDFT_READER_MODEL_H
#define TDFT_READER_MODEL_H

#include "defs/module.h"
#include "layout/format.h"
#include "options/selection.h"
#include "template/shortcut.h"

#include <uthash.h>

struct symbol {
    uint64_t address;
    int64_t since_ns;
    const char *function;
    const char *source; /* file:line, or empty */
    const char *object;
};

struct property {
    const char *key;
    const char *value;
};

/* One recording. Several files may hold parts of it. */
struct process {
    size_t index;
    const char *path;              /* of its first file */
    struct segment_header summary; /* for a .trc file, what can be said in these terms */
    struct encoding encoding;
    bool is_live;
    bool is_suspended;
    bool has_reserved_events;
    bool has_overwritten_events; /* for a .trc file, known once it has been read */
    const char *options;         /* one to a line */
    VECTOR(struct property) properties;
    VECTOR(struct component *) components;
    VECTOR(struct symbol) symbols; /* by address, then time */
    struct thread *threads;        /* a hash table */
    const struct trc_header *trc;  /* null unless it came from a .trc file */
};

/* A module as one process used it. */
struct component {
    struct process *process;
    const char *name;
    const char *container;                   /* empty unless it is a submodule */
    const struct module *module;             /* null if no definitions were found */
    const uint8_t *active;                   /* null if the file does not say */
    struct module_record stored;             /* zero for a .trc file */
    VECTOR(struct tracepoint *) tracepoints; /* by id; null until first needed */
    bool lacks_definitions;                  /* some event had none */
    bool has_misfits;                        /* some event's bytes did not fit its template */
};

struct argument {
    const char *name;
    const struct piece *piece;
    uint8_t plain_size; /* of a number that is all that its conversion stores; else 0 */
};

struct tracepoint {
    size_t index; /* counts across the trace */
    struct component *component;
    uint32_t id;
    unsigned type;                            /* TYPE_COUNT if unknown */
    const char *label;                        /* such as "pool(j9vm).3" */
    const struct tdft_definition *definition; /* null if there is none with a template */
    const struct piece *pieces;
    size_t piece_count;
    const struct argument *arguments;
    size_t argument_count;
    const struct shortcut *shortcut; /* null unless the template is a plain one */
};

struct thread {
    size_t index; /* counts across the trace */
    const struct process *process;
    uint64_t id;
    const char *label; /* the id as it is shown */
    struct thread_name *first_name;
    struct thread_name *last_name;
    UT_hash_handle hh;
};

/* Threads get renamed, and ids get reused. */
struct thread_name {
    size_t index; /* counts across the trace */
    const struct thread *thread;
    const char *text;
    struct thread_name *next;
    UT_hash_handle hh;
};

struct event {
    int64_t time_ns;
    uint64_t ticks;                      /* a .trc file's own counter, else 0 */
    const struct tracepoint *tracepoint; /* null: events were lost here */
    const struct thread_name *writer;
    union {
        struct slice payload; /* valid until the cursor moves */
        struct {
            uint64_t events; /* 0 if unknown */
            uint64_t buffers;
        } lost;
    };
    uint32_t stored_size;
    bool is_reserved; /* from the exception buffer */
};

static inline const struct thread *event_thread(const struct event *event)
{
    return event->writer->thread;
}

static inline const struct process *event_process(const struct event *event)
{
    return event->writer->thread->process;
}

static inline bool process_is_openj9(const struct process *process)
{
    return process->summary.flags & SEGMENT_FROM_OPENJ9;
}

static inline bool process_has_dates(const struct process *process)
{
    return process->summary.clock_source != CLOCK_SOURCE_UNITLESS;
}

/* The definition's name, or else the label. */
static inline const char *tracepoint_name(const struct tracepoint *tracepoint)
{
    return tracepoint->definition ? tracepoint->definition->name : tracepoint->label;
}

/* Null where the trace does not say. */
const char *process_property(const struct process *process, const char *key);
const struct symbol *process_symbol(const struct process *process, uint64_t address,
                                    int64_t time_ns);

struct module_view component_view(const struct component *component);

#endif
