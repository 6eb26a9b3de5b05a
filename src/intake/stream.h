/* Bytes that are read from front to back, with a look ahead: a file, a pipe, or what is in one. */
#ifndef TDFT_INTAKE_STREAM_H
#define TDFT_INTAKE_STREAM_H

#include "input/input.h"
#include "intake/allowance.h"

enum {
    STREAM_BUFFER_SIZE = 65536
};

enum fault {
    FAULT_NONE,
    FAULT_CUT,     /* the bytes before it are good */
    FAULT_GARBLED, /* any of them may be wrong */
    FAULT_REFUSED, /* over a limit, or not supported */
};

struct stream;

/* Gives at least one byte, or 0 at the end. It may end the stream with stream_fail. */
typedef size_t stream_source(struct stream *stream, char *bytes, size_t size);

struct stream {
    stream_source *pull;
    void *source;
    struct allowance *allowance;
    struct input *file; /* null unless it can seek */
    bool is_expanded;   /* else it is what was sent */
    uint64_t credited;  /* to the allowance, as sent */
    bool has_ended;
    enum fault fault;
    char reason[160];

    char *buffer;
    uint64_t buffer_offset;
    size_t at;
    size_t end;
};

/* These borrow their sources. */
struct stream file_stream(struct input *file, struct allowance *allowance);
struct stream pipe_stream(int *fd, struct allowance *allowance);
struct stream expanded_stream(stream_source *pull, void *source, struct allowance *allowance);
void stream_close(struct stream *stream);

/* What is next: at least `wanted` bytes, unless the stream ends. It lasts until the next call. */
struct slice stream_peek(struct stream *stream, size_t wanted);
/* Passes bytes that a peek has shown. */
void stream_advance(struct stream *stream, size_t size);
uint64_t stream_position(const struct stream *stream);
/* Goes as near as it can: only a file goes back further than its buffer. */
void stream_seek(struct stream *stream, uint64_t offset);

/* The first fault stays. */
void stream_fail(struct stream *stream, enum fault fault, const char *reason);

#endif
