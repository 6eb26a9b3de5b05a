#include "reader/read_ahead.h"

#include "base/atomic.h"
#include "reader/event_batch.h"

#include <pthread.h>
#include <semaphore.h>

enum {
    BATCH_COUNT = 4
};

/* The batches are a ring. An empty one marks the end. */
struct read_ahead {
    struct cursor *cursor;
    struct event_batch *batches; /* null if there is no thread */
    pthread_t thread;
    sem_t emptied;
    sem_t filled;
    bool is_closing;
    size_t batches_taken;
    const struct event *next;
    const struct event *end;
    bool has_ended;
};

static void take(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue; /* a signal came */
}

static void *fill_batches(void *context)
{
    struct read_ahead *ahead = context;
    bool has_more = true;
    for (size_t number = 0; has_more; number++) {
        take(&ahead->emptied);
        has_more = !LOAD_RELAXED(ahead->is_closing) &&
                   event_batch_fill(&ahead->batches[number % BATCH_COUNT], ahead->cursor);
        sem_post(&ahead->filled);
    }
    return NULL;
}

struct read_ahead *read_ahead_open(struct trace *trace, const struct filter *filter,
                                   bool uses_thread)
{
    struct read_ahead *ahead = allocate(1, sizeof *ahead);
    ahead->cursor = cursor_open(trace, filter);
    /* One short, since the first read_ahead_next hands back a batch that it never had. */
    sem_init(&ahead->emptied, 0, BATCH_COUNT - 1);
    sem_init(&ahead->filled, 0, 0);
    if (!uses_thread)
        return ahead;
    ahead->batches = allocate(BATCH_COUNT, sizeof *ahead->batches);
    if (pthread_create(&ahead->thread, NULL, fill_batches, ahead) != 0) {
        free(ahead->batches);
        ahead->batches = NULL;
    }
    return ahead;
}

const struct event *read_ahead_next(struct read_ahead *ahead)
{
    if (!ahead->batches)
        return cursor_next(ahead->cursor);
    if (ahead->next == ahead->end && !ahead->has_ended) {
        sem_post(&ahead->emptied);
        take(&ahead->filled);
        const struct event_batch *batch = &ahead->batches[ahead->batches_taken++ % BATCH_COUNT];
        ahead->next = batch->events;
        ahead->end = batch->events + batch->count;
        ahead->has_ended = batch->count == 0;
    }
    return ahead->has_ended ? NULL : ahead->next++;
}

const struct event *read_ahead_next_many(struct read_ahead *ahead, size_t *count)
{
    const struct event *first = read_ahead_next(ahead);
    *count = first && ahead->batches ? (size_t)(ahead->end - first) : first != NULL;
    ahead->next = ahead->end;
    return first;
}

void read_ahead_close(struct read_ahead *ahead)
{
    if (ahead->batches) {
        STORE_RELAXED(ahead->is_closing, true);
        sem_post(&ahead->emptied);
        pthread_join(ahead->thread, NULL);
    }
    cursor_close(ahead->cursor);
    sem_destroy(&ahead->emptied);
    sem_destroy(&ahead->filled);
    free(ahead->batches);
    free(ahead);
}
