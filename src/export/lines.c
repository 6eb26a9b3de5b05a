#include "export/lines.h"

#include "base/io.h"
#include "reader/event_batch.h"

#include <errno.h>
#include <pthread.h>

enum {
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

/* What one thread is spelling. */
struct share {
    uint64_t number;
    struct event_batch batch;
    uint32_t annotations[BATCH_EVENTS];
};

static bool read_share(struct pipeline *pipeline, struct share *share)
{
    const struct line_format *format = pipeline->format;
    pthread_mutex_lock(&pipeline->reading);
    bool has_events = event_batch_fill(&share->batch, pipeline->cursor);
    for (size_t i = 0; format->annotate && i < share->batch.count; i++)
        share->annotations[i] = format->annotate(format->options, &share->batch.events[i]);
    share->number = pipeline->batches_read;
    pipeline->batches_read += has_events;
    pipeline->count += share->batch.count;
    pthread_mutex_unlock(&pipeline->reading);
    return has_events;
}

static bool write_in_turn(struct pipeline *pipeline, const struct share *share, struct sink *out,
                          bool is_last_part)
{
    pthread_mutex_lock(&pipeline->writing);
    while (pipeline->batches_written != share->number && !pipeline->error)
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
    struct share *share = allocate(1, sizeof *share);
    void *state = format->open(format->options);
    struct sink out = sink_growing();
    for (bool good = true; good && read_share(pipeline, share);) {
        for (size_t i = 0; good && i < share->batch.count; i++) {
            format->put(state, &out, &share->batch.events[i], share->annotations[i]);
            if (sink_size(&out) > OUTPUT_LIMIT)
                good = write_in_turn(pipeline, share, &out, false);
        }
        good = good && write_in_turn(pipeline, share, &out, true);
    }
    sink_free(&out);
    format->close(state);
    free(share);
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
    struct slice text = slice_skip(sink_slice(out), start);
    char *copy = arena_allocate(&fragments->arena, text.size + FRAGMENT_STEP);
    *VECTOR_AT(fragments->by_index, index) =
        (struct slice){memcpy(copy, text.data, text.size), text.size};
}

void fragments_free(struct fragments *fragments)
{
    free(fragments->by_index.items);
    arena_free(&fragments->arena);
}
