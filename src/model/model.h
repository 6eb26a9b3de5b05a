/*
 * What a trace holds, whichever format it came in. Decoders fill it in through model/building.h.
 * All of it lives as long as the model.
 */
#ifndef TDFT_MODEL_MODEL_H
#define TDFT_MODEL_MODEL_H

#include "base/calendar.h"
#include "defs/module.h"
#include "layout/format.h"
#include "layout/function_trace.h"
#include "layout/jvm_recording.h"
#include "model/code_map.h"
#include "model/names.h"
#include "options/selection.h"
#include "template/shortcut.h"

enum {
    WRITER_NAME_LIMIT = 512
};

/* One that nobody named. Its modules are a run of the catalog. */
struct definition_file {
    const char *path;
    bool is_of_java_home;
    size_t first;
    size_t end;
};

/* A zeroed one is empty. */
struct model {
    VECTOR(const char *) files;
    VECTOR(struct process *) processes;
    VECTOR(struct thread *) threads; /* may grow while events are read */
    VECTOR(struct strand *) strands;
    VECTOR(struct clock *) clocks;
    VECTOR(struct javacore *) javacores;
    VECTOR(struct gc_log *) gc_logs;
    VECTOR(struct method_names *) method_names;
    struct thread_name *names; /* a hash table */
    size_t tracepoint_count;

    module_list catalog; /* first those that were given, then those of `definition_files` */
    VECTOR(struct definition_file) definition_files;
    module_list known;          /* stand in for what the catalog lacks; see defs/known/known.h */
    module_list completed;      /* the catalog's, with known ones added */
    bool has_given_definitions; /* so no others are searched for */
    size_t searched_files;
    struct name_table searched_paths;
    struct code_namer *namer; /* borrowed; null: only the names that the trace stores */
    struct arena arena;
};

/*
 * The steady clock of one boot. It never steps, so it gives order and durations. Processes that
 * have only wall time share a clock with no name.
 */
struct clock {
    size_t index;
    const char *boot;
    int64_t base_ns; /* added to stored times, so that steady time starts out as wall time */
};

struct property {
    const char *key;
    const char *value;
};

/* One of a JVM's trace files. */
struct jvm_file {
    uint32_t file; /* an index of the model's */
    bool is_snap;
    bool is_core;          /* a snap that we took out of a core */
    bool lacks_start_time; /* so its process has that of its oldest buffer */
    bool is_damaged;
    bool has_events;
    int64_t written_ns; /* the wall time of its last write, if it has events */
};

/* A stack that events and ledgers refer to by number. */
struct stored_stack {
    int64_t time_ns;    /* as it is stored; it says which objects the addresses are in */
    struct slice words; /* 64-bit return addresses; null if the files lack this number */
};

/* A probe's table, as it was when the process ended or its newest snap was taken. */
struct ledger {
    unsigned kind; /* of enum ledger_kind; 0 if the files lack this number */
    void *body;    /* aligned for any type; its content is as untrusted as the rest of a file */
    size_t size;
};

/* One recording. Several files may hold parts of it. */
struct process {
    size_t index;
    struct model *model;
    const char *path;              /* of its first file */
    const char *format_name;       /* for people */
    struct segment_header summary; /* for other formats, what can be said in these terms */
    struct encoding encoding;
    const struct clock *clock;
    int64_t start_offset_ns; /* wall time less steady time, when it started */
    bool is_live;
    bool is_suspended;
    bool was_suspended;
    bool has_reserved_events;
    bool lacks_old_reserved_events;
    bool lists_modules;  /* else components show up only as their events are read */
    unsigned omissions;  /* of enum omission; damage may come to light only while reading */
    const char *options; /* one to a line */
    const char *history; /* of the options; see options/history.h */
    VECTOR(struct property) properties;
    VECTOR(struct component *) components;
    struct code_map code;
    VECTOR(struct stored_stack) stacks; /* by number */
    VECTOR(struct ledger) ledgers;      /* by number; a stream has none until it is complete */
    struct thread *threads;             /* a hash table */
    const struct jvm_file *jvm_files;   /* none for a process that we recorded */
    size_t jvm_file_count;
    const char *jvm_delivers;     /* null unless it is a JVM that our agent recorded */
    const struct trc_header *trc; /* for those who write OpenJ9's formats; else null */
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
    bool has_code; /* so its events have a stack */
    bool ends_with_stack;
    const struct shortcut *shortcut; /* null unless the template is a plain one */
};

struct thread {
    size_t index; /* counts across the trace */
    const struct process *process;
    uint64_t id;
    const char *label; /* the id as it is shown */
    bool lacks_old_events;
    struct thread_name *first_name;
    struct thread_name *last_name;
    const struct thread_name *current_name; /* the latest read; it may follow the last event */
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
    int64_t time_ns;                     /* wall time, which is only for showing */
    int64_t steady_ns;                   /* for order and durations */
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
    uint32_t file;         /* an index of the model's */
    uint32_t stack_number; /* of the stored stack that a trigger has added, or 0 */
    uint16_t stored_size;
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

/* The thread's last known name, of all that has been read. */
static inline const struct thread_name *latest_name(const struct thread_name *writer)
{
    return writer->thread->current_name;
}

static inline const char *event_file(const struct event *event)
{
    return event_process(event)->model->files.items[event->file];
}

/* Its events come from OpenJ9's own buffers, by whatever way. */
static inline bool process_is_from_openj9(const struct process *process)
{
    return process->summary.flags & SEGMENT_FROM_OPENJ9;
}

static inline bool process_is_recorded_jvm(const struct process *process)
{
    return process->jvm_delivers != NULL;
}

/* Whoever recorded it; a program on OMR's engine counts too. Its threads' ids are addresses. */
static inline bool process_is_jvm(const struct process *process)
{
    return process_is_from_openj9(process) || process_is_recorded_jvm(process);
}

/* The agent's recording may also hold the probes' events, and those of native libraries. */
static inline bool component_is_of_jvm(const struct component *component)
{
    return process_is_from_openj9(component->process) || (component->stored.flags & MODULE_OF_JVM);
}

static inline bool traces_functions(const struct component *component)
{
    return component->stored.flags & MODULE_OF_FUNCTIONS;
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
/* The program, or else the runtime, or else the file. */
const char *process_title(const struct process *process);
/* How it ended, in words. */
void put_ending(struct sink *out, const struct process *process);
/* Null if it has none with this id. */
const struct thread *process_thread(const struct process *process, uint64_t id);
/* The body of its first of this kind that has `least_size` bytes; else null. */
const void *process_ledger(const struct process *process, unsigned kind, size_t least_size);
/* Null if it has none of this name. */
const struct component *process_component(const struct process *process, const char *name);
struct module_view module_view_of(const struct module *module);
struct module_view component_view(const struct component *component);

#endif
