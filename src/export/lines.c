#include "export/lines.h"

#include "base/io.h"

#include <errno.h>
#include <pthread.h>

enum {
    BATCH_EVENTS = 4096,
    BATCH_BYTES = 192 * 1024,
    PAYLOAD_LIMIT = 65536,
    OUTPUT_LIMIT = 4 << 20
};

struct pipeline {
    const struct line_format *format;
    struct cursor *cursor;
    int fd;
    pthread_mutex_t reading; /* guards the cursor and the next two */
    uint64_t batches_read;
    uint64_t count;
    pthread_mutex_t writing; /* guards the rest */
    pthread_cond_t turn_changed;
    uint64_t batches_written;
    int error;
};

struct batch {
    uint64_t number;
    size_t count;
    struct event events[BATCH_EVENTS];
    uint32_t annotations[BATCH_EVENTS];
    char payloads[BATCH_BYTES + PAYLOAD_LIMIT];
};

static bool read_batch(struct pipeline *pipeline, struct batch *batch)
{
    const struct line_format *format = pipeline->format;
    size_t used = 0;
    size_t count = 0;
    pthread_mutex_lock(&pipeline->reading);
    for (const struct event *event;
         count < BATCH_EVENTS && used < BATCH_BYTES && (event = cursor_next(pipeline->cursor));
         count++) {
        batch->events[count] = *event;
        batch->annotations[count] = format->annotate ? format->annotate(format->options, event) : 0;
        if (event->tracepoint) {
            batch->events[count].payload.data =
                memcpy(batch->payloads + used, event->payload.data, event->payload.size);
            used += event->payload.size;
        }
    }
    batch->count = count;
    batch->number = pipeline->batches_read;
    pipeline->batches_read += count > 0;
    pipeline->count += count;
    pthread_mutex_unlock(&pipeline->reading);
    return count > 0;
}

static bool write_in_turn(struct pipeline *pipeline, const struct batch *batch, struct sink *out,
                          bool is_last_part)
{
    pthread_mutex_lock(&pipeline->writing);
    while (pipeline->batches_written != batch->number && !pipeline->error)
        pthread_cond_wait(&pipeline->turn_changed, &pipeline->writing);
    if (!pipeline->error && !write_all(pipeline->fd, out->begin, sink_size(out)))
        pipeline->error = errno;
    pipeline->batches_written += is_last_part;
    bool good = !pipeline->error;
    pthread_mutex_unlock(&pipeline->writing);
    pthread_cond_broadcast(&pipeline->turn_changed);
    sink_rewind(out, 0);
    return good;
}

static void *work(void *context)
{
    struct pipeline *pipeline = context;
    const struct line_format *format = pipeline->format;
    struct batch *batch = allocate(1, sizeof *batch);
    void *state = format->open(format->options);
    struct sink out = sink_growing();
    for (bool good = true; good && read_batch(pipeline, batch);) {
        for (size_t i = 0; good && i < batch->count; i++) {
            format->put(state, &out, &batch->events[i], batch->annotations[i]);
            if (sink_size(&out) > OUTPUT_LIMIT)
                good = write_in_turn(pipeline, batch, &out, false);
        }
        good = good && write_in_turn(pipeline, batch, &out, true);
    }
    sink_free(&out);
    format->close(state);
    free(batch);
    return NULL;
}

bool write_lines(struct trace *trace, const struct filter *filter, const struct line_format *format,
                 int fd, uint64_t *count)
{
    struct pipeline pipeline = {
        .format = format,
        .cursor = cursor_open(trace, filter),
        .fd = fd,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .writing = PTHREAD_MUTEX_INITIALIZER,
        .turn_changed = PTHREAD_COND_INITIALIZER,
    };
    pthread_t helper;
    bool has_helper = pthread_create(&helper, NULL, work, &pipeline) == 0;
    work(&pipeline);
    if (has_helper)
        pthread_join(helper, NULL);
    cursor_close(pipeline.cursor);
    if (count)
        *count = pipeline.count;
    errno = pipeline.error;
    return !pipeline.error;
}

void fragment_keep(struct fragments *fragments, size_t index, const struct sink *out, size_t start)
{
    struct span text = span_skip(sink_span(out), start);
    char *copy = arena_allocate(&fragments->arena, text.size + FRAGMENT_STEP);
    *VECTOR_AT(fragments->by_index, index) =
        (struct span){memcpy(copy, text.data, text.size), text.size};
}

void fragments_free(struct fragments *fragments)
{
    free(fragments->by_index.items);
    arena_free(&fragments->arena);
}
