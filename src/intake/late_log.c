#include "intake/late_log.h"

#include "jvm_files/verbosegc/reading.h"

enum {
    /* Every other text that was sent is read this far. */
    SEARCH_LIMIT = 16 << 20
};

static size_t count_lines(struct slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    return count;
}

bool find_late_log(struct late_log *log)
{
    while (stream_position(log->stream) < SEARCH_LIMIT) {
        struct slice next = stream_peek(log->stream, STREAM_BUFFER_SIZE);
        const char *nul = memchr(next.data, '\0', next.size);
        if (has_gc_log_sign(nul ? slice_between(next.data, nul) : next))
            return true;
        if (nul || next.size < STREAM_BUFFER_SIZE)
            return false;
        struct slice passed = slice_first(next, next.size - GC_LOG_SIGN_LIMIT);
        log->passed_lines += count_lines(passed);
        stream_advance(log->stream, passed.size);
    }
    return false;
}

static size_t pull(struct stream *stream, char *bytes, size_t size)
{
    struct late_log *log = stream->source;
    if (log->passed_lines > 0) {
        size = size < log->passed_lines ? size : log->passed_lines;
        memset(bytes, '\n', size);
        log->passed_lines -= size;
        return size;
    }
    struct slice next = slice_first(stream_peek(log->stream, 1), size);
    memcpy(bytes, next.data, next.size);
    stream_advance(log->stream, next.size);
    return next.size;
}

struct stream late_log_stream(struct late_log *log)
{
    return expanded_stream(pull, log, log->stream->allowance);
}
