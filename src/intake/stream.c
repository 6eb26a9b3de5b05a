#include "intake/stream.h"

#include <errno.h>
#include <unistd.h>

static size_t bytes_or_failure(struct stream *stream, ssize_t got)
{
    if (got < 0)
        stream_fail(stream, FAULT_REFUSED, strerror(errno));
    return got < 0 ? 0 : (size_t)got;
}

static size_t pull_file(struct stream *stream, char *bytes, size_t size)
{
    struct input *file = stream->file;
    uint64_t offset = stream->buffer_offset + stream->end;
    if (offset >= file->size)
        return 0;
    size = size < file->size - offset ? size : (size_t)(file->size - offset);
    return bytes_or_failure(stream, file->type->read(file, bytes, size, offset));
}

static size_t pull_pipe(struct stream *stream, char *bytes, size_t size)
{
    const int *fd = stream->source;
    return bytes_or_failure(stream, TEMP_FAILURE_RETRY(read(*fd, bytes, size)));
}

static struct stream stream_of(stream_source *pull, void *source, struct allowance *allowance)
{
    return (struct stream){pull, source, allowance, .buffer = reallocate(NULL, STREAM_BUFFER_SIZE)};
}

struct stream file_stream(struct input *file, struct allowance *allowance)
{
    struct stream stream = stream_of(pull_file, NULL, allowance);
    stream.file = file;
    return stream;
}

struct stream pipe_stream(int *fd, struct allowance *allowance)
{
    return stream_of(pull_pipe, fd, allowance);
}

struct stream expanded_stream(stream_source *pull, void *source, struct allowance *allowance)
{
    struct stream stream = stream_of(pull, source, allowance);
    stream.is_expanded = true;
    return stream;
}

void stream_close(struct stream *stream)
{
    free(stream->buffer);
    stream->buffer = NULL;
}

static void count_pulled(struct stream *stream, size_t size)
{
    if (stream->is_expanded) {
        stream->allowance->expanded += size;
        if (!may_expand(stream->allowance))
            stream_fail(stream, FAULT_REFUSED, EXPANSION_REFUSAL);
    } else if (!stream->file || stream->credited < stream->file->size) {
        /* A zip whose members overlap earns nothing by being read many times. */
        stream->credited += size;
        stream->allowance->sent += size;
    }
}

struct slice stream_peek(struct stream *stream, size_t wanted)
{
    if (stream->end - stream->at < wanted && !stream->has_ended) {
        memmove(stream->buffer, stream->buffer + stream->at, stream->end - stream->at);
        stream->buffer_offset += stream->at;
        stream->end -= stream->at;
        stream->at = 0;
    }
    while (stream->end - stream->at < wanted && !stream->has_ended) {
        size_t got =
            stream->pull(stream, stream->buffer + stream->end, STREAM_BUFFER_SIZE - stream->end);
        stream->end += got;
        stream->has_ended |= got == 0;
        count_pulled(stream, got);
    }
    return (struct slice){stream->buffer + stream->at, stream->end - stream->at};
}

void stream_advance(struct stream *stream, size_t size)
{
    stream->at += size;
}

uint64_t stream_position(const struct stream *stream)
{
    return stream->buffer_offset + stream->at;
}

void stream_seek(struct stream *stream, uint64_t offset)
{
    bool is_buffered =
        offset >= stream->buffer_offset && offset <= stream->buffer_offset + stream->end;
    if (stream->file && !is_buffered) {
        stream->buffer_offset = offset < stream->file->size ? offset : stream->file->size;
        stream->at = stream->end = 0;
        stream->has_ended = stream->fault != FAULT_NONE;
        return;
    }
    while (offset > stream->buffer_offset + stream->end && !stream->has_ended) {
        stream->at = stream->end;
        stream_peek(stream, 1);
    }
    uint64_t distance = offset > stream->buffer_offset ? offset - stream->buffer_offset : 0;
    stream->at = distance < stream->end ? (size_t)distance : stream->end;
}

void stream_fail(struct stream *stream, enum fault fault, const char *reason)
{
    stream->has_ended = true;
    if (stream->fault != FAULT_NONE)
        return;
    stream->fault = fault;
    slice_copy(stream->reason, sizeof stream->reason, slice_trim(slice_of(reason)));
}
