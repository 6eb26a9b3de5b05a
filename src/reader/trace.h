/* A set of trace files, indexed. Cursors read its events. */
#ifndef TDFT_READER_TRACE_H
#define TDFT_READER_TRACE_H

#include "reader/model.h"

struct input {
    const char *path;
    int fd;
    uint64_t size;
    bool is_live;
    bool is_first_in_folder;
};

struct damage {
    const struct input *input;
    uint64_t offset;
};

enum {
    DAMAGE_REPORT_LIMIT = 10,
    INPUT_LIMIT = 16384,
    WRITER_NAME_LIMIT = 512
};

/* Zero it, set `messages`, add definitions and files, and call trace_finish. */
struct trace {
    FILE *messages; /* for errors, damage and warnings; null for silence */
    module_list catalog;
    bool has_given_definitions; /* so no others are searched for */
    size_t searched_inputs;

    VECTOR(struct input *) inputs;
    VECTOR(struct process *) processes;
    VECTOR(struct thread *) threads; /* may grow while events are read */
    VECTOR(struct track *) tracks;
    struct thread_name *names; /* a hash table */
    size_t tracepoint_count;
    uint64_t bytes_read;
    int64_t progress_due_ns; /* 0: none is shown */
    bool shows_progress;

    struct damage damage[DAMAGE_REPORT_LIMIT];
    size_t damage_count;

    struct native_index *native;
    struct trc_index *openj9;
    struct arena arena;
};

/* Both say what is wrong, and return false, if nothing can be read. */
bool trace_add_definitions(struct trace *trace, const char *path);
bool trace_add_file(struct trace *trace, const char *path);

/* The same for an open file, which the trace then owns. */
bool trace_add_descriptor(struct trace *trace, const char *path, int fd);

void trace_finish(struct trace *trace);

/*
 * One warning for each component whose events lacked definitions or did not fit them. Returns
 * how many.
 */
size_t trace_warn_about_definitions(struct trace *trace);

/* Whether the path leads to one of the trace's own files. */
bool trace_reads_file(const struct trace *trace, const char *path);

/* Of a .trc file, this is known only once it has been read. */
bool trace_has_overwritten_events(const struct trace *trace);

void trace_close(struct trace *trace);

const struct tracepoint *component_tracepoint(struct trace *trace, struct component *component,
                                              uint32_t id);

#endif
