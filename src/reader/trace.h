/* A set of inputs, each given to the decoder of its format. Cursors read the events. */
#ifndef TDFT_READER_TRACE_H
#define TDFT_READER_TRACE_H

#include "input/file_input.h"
#include "model/model.h"

#include <sys/stat.h>

enum {
    INPUT_LIMIT = 16384,
    DECODER_COUNT = 2
};

struct source_file {
    dev_t device;
    ino_t inode;
};

/* Zero it, set the log's stream, add definitions and inputs, and call trace_finish. */
struct trace {
    struct log log;
    struct model model;
    VECTOR(struct input *) inputs;
    VECTOR(struct source_file) sources; /* the files on disk that inputs came out of */
    bool has_lost_files;                /* some that were sent could not be read whole */
    struct open_files open_files;
    void *decoder_states[DECODER_COUNT]; /* null until a decoder has an input */
};

/* Of the first 8 bytes. */
bool is_trace_signature(const char *start);

/* These say what is wrong, and return false, if nothing can be read. */
bool trace_add_definitions(struct trace *trace, const char *path);
/* The path "-" is standard input. */
bool trace_add_file(struct trace *trace, const char *path);
/* For a file that is open already. The descriptor stays the caller's. */
bool trace_add_descriptor(struct trace *trace, const char *name, int fd);
/* The trace owns the input from now on. */
bool trace_add_input(struct trace *trace, struct input *input);
/* Likewise, for an input that has no events, and that the caller reads. */
bool trace_keep_input(struct trace *trace, struct input *input);
void trace_finish(struct trace *trace);

void trace_note_source(struct trace *trace, const struct stat *file);
/* Whether the path leads to one of the trace's own files. */
bool trace_has_source(const struct trace *trace, const char *path);
/* Or to the file of any of its definitions. */
bool trace_reads_file(const struct trace *trace, const char *path);
void trace_close(struct trace *trace);

#endif
