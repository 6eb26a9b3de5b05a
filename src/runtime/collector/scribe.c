#include "runtime/collector/scribe.h"

#include "base/pages.h"
#include "runtime/basics/futex.h"
#include "runtime/collector/folding.h"
#include "runtime/collector/live_chunk.h"
#include "runtime/collector/mirror.h"
#include "runtime/collector/quota.h"
#include "runtime/files/create_file.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/scribe_link.h"

#include <errno.h>

#define ROUND_INTERVAL_NS (100 * NS_PER_MS)

/* Indexed by a chunk's first unit. */
struct progress {
    bool is_started;
    struct chunk_header rest; /* the state at the first record that is not yet packed */
};

/* A chunk with something to write in this round. */
struct task {
    uint64_t serial;
    uint32_t unit;
    uint32_t end;
};

struct scribe {
    const struct scribe_job *job;
    struct ring_view ring;
    struct scribe_link *link;
    struct progress *progress;
    struct task *tasks;
    size_t task_count;
    uint32_t newest_unit;
    char *records; /* room for one chunk's */
};

/* Null if such chunks are not streamed. */
static struct output *output_for(const struct scribe *scribe, const struct chunk_header *chunk)
{
    const struct scribe_job *job = scribe->job;
    if (chunk->block.kind == BLOCK_RESERVED_EVENTS && job->options[POOL_RESERVED])
        return &job->outputs[POOL_RESERVED];
    bool has_events =
        chunk->block.kind == BLOCK_EVENTS || chunk->block.kind == BLOCK_RESERVED_EVENTS;
    return has_events && job->options[POOL_ORDINARY] ? &job->outputs[POOL_ORDINARY] : NULL;
}

static void add_task(struct scribe *scribe, struct task task)
{
    size_t place = scribe->task_count++;
    for (; place > 0 && scribe->tasks[place - 1].serial > task.serial; place--)
        scribe->tasks[place] = scribe->tasks[place - 1];
    scribe->tasks[place] = task;
}

/* Oldest first. Units are taken in a circle, so after the last round's they come nearly sorted. */
static void find_tasks(struct scribe *scribe)
{
    const struct ring_view *ring = &scribe->ring;
    /* Pairs with the increment in pool_publish. A track's chunks before its last are final. */
    uint64_t serial_limit = LOAD_ACQUIRE(ring->header->next_serial);
    scribe->task_count = 0;
    for (uint32_t i = 0; i < ring->unit_count; i++) {
        uint32_t unit = (scribe->newest_unit + i) % ring->unit_count;
        struct chunk_header header;
        if (look_at_chunk(ring, unit, &header) == 0 || header.serial >= serial_limit ||
            !output_for(scribe, &header))
            continue;
        struct progress *progress = &scribe->progress[unit];
        if (!progress->is_started || progress->rest.serial != header.serial) {
            *progress = (struct progress){0};
            memcpy(&progress->rest, &header, offsetof(struct chunk_header, drained));
        }
        if (!progress->is_started || header.end > progress->rest.begin)
            add_task(scribe, (struct task){header.serial, unit, header.end});
    }
}

/* False if the chunk has gone, which means that the process has given up waiting for us. */
static bool pack_task(struct scribe *scribe, const struct task *task)
{
    struct progress *progress = &scribe->progress[task->unit];
    struct output *output = output_for(scribe, &progress->rest);
    const char *shared = (const char *)(ring_chunk(&scribe->ring, task->unit) + 1);
    struct slice records = {scribe->records, task->end - progress->rest.begin};
    memcpy(scribe->records, shared + progress->rest.begin, records.size);
    if (chunk_still_at(&scribe->ring, task->unit, task->serial) == 0)
        return false;
    /* Even an empty chunk is written, so that the track's numbers have no gap. */
    for (; output->is_working && (records.size > 0 || !progress->is_started);
         progress->is_started = true)
        output_add(output, &progress->rest, &records);
    scribe->newest_unit = task->unit;
    FETCH_ADD(scribe->link->pulse, 1);
    return true;
}

/* Returns an errno if an output has failed. */
static int commit(const struct scribe *scribe)
{
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        struct output *output = &scribe->job->outputs[pool];
        if (!scribe->job->options[pool])
            continue;
        output_add_status(output);
        output_commit(output);
        if (!output->is_working)
            return output->error;
    }
    for (size_t i = 0; i < scribe->task_count; i++) {
        const struct task *task = &scribe->tasks[i];
        STORE_RELAXED(ring_chunk(&scribe->ring, task->unit)->drained, task->end);
    }
    return 0;
}

static int write_round(struct scribe *scribe, bool is_last)
{
    find_tasks(scribe);
    /* Only now, so that every event that was found has its definition. */
    if (!mirror_update(&scribe->ring) || (is_last && !mirror_take_ledgers(&scribe->ring)))
        return errno;
    for (size_t i = 0; i < scribe->task_count; i++) {
        if (!pack_task(scribe, &scribe->tasks[i]))
            return ETIMEDOUT;
    }
    if (is_last && scribe->job->options[POOL_ORDINARY])
        output_add_ledgers(&scribe->job->outputs[POOL_ORDINARY]);
    int error = LOAD_RELAXED(scribe->link->error);
    return error ? error : commit(scribe);
}

static void stamp(const struct scribe *scribe, enum ending ending, uint16_t flags)
{
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (!scribe->job->options[pool])
            continue;
        scribe->job->outputs[pool].file.header.flags |= flags;
        output_file_stamp(&scribe->job->outputs[pool].file, ending,
                          LOAD_RELAXED(scribe->ring.header->segment.signal));
    }
}

static int follow(struct scribe *scribe)
{
    struct scribe_link *link = scribe->link;
    for (enum ending stamped = ENDING_UNKNOWN;;) {
        (void)EXCHANGE(link->is_called, 0);
        uint32_t round = FETCH_ADD(link->rounds_begun, 1) + 1;
        /* Both are read before the round, which then has all that came before them. */
        bool has_ended = !file_is_in_use(scribe->job->ring_fd);
        enum ending ending = LOAD_RELAXED(scribe->ring.header->segment.ending);
        int error = write_round(scribe, has_ended);
        if (error)
            return error;
        if (has_ended || ending != stamped)
            stamp(scribe, stamped = ending, has_ended ? SEGMENT_HOLDS_END : 0);
        /* Pairs with the acquire in link_round_is_over. */
        STORE_RELEASE(link->rounds_done, round);
        shared_futex_wake(&link->rounds_done);
        if (has_ended)
            return 0;
        shared_futex_wait_for(&link->is_called, 0, ROUND_INTERVAL_NS);
    }
}

/* So that a stream which waits for the end is never larger than the ring. */
static void await_end(const struct scribe *scribe)
{
    while (file_is_in_use(scribe->job->ring_fd)) {
        shared_futex_wait_for(&scribe->link->is_called, 0, ROUND_INTERVAL_NS);
        (void)EXCHANGE(scribe->link->is_called, 0);
    }
    control_unlock(recorder.control);
}

static int write_at_end(struct scribe *scribe)
{
    const struct output_file *file = &scribe->job->outputs[POOL_ORDINARY].file;
    await_end(scribe);
    struct collector_desk *desk = scribe->job->desk;
    enum ending ending = scribe->ring.header->segment.ending;
    if (!quota_admits(desk, scribe->job->pid, ending)) {
        remove_own_file(file->path, file->generations[0].inode);
        return 0;
    }
    int error = follow(scribe);
    quota_charge(desk, scribe->job->pid, file->header.length);
    return error;
}

static void open_outputs(const struct scribe *scribe)
{
    struct segment_header identity = scribe->ring.header->segment;
    identity.pid = scribe->job->pid;
    identity.ending = ENDING_UNKNOWN;
    identity.flags |= scribe->link->is_deferred ? SEGMENT_IS_DEFERRED : 0;
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (scribe->job->options[pool])
            output_open(&scribe->job->outputs[pool], scribe->job->options[pool], &identity);
    }
}

int scribe_write(const struct scribe_job *job)
{
    struct scribe scribe = {.job = job};
    const struct ring_view *ring = &scribe.ring;
    if (!map_ring(&scribe.ring, job->ring_fd, PROT_READ | PROT_WRITE) || !mirror_start(ring))
        return errno;
    /* A process that was killed may have held it. */
    if (!file_is_in_use(job->ring_fd))
        control_unlock(recorder.control);
    scribe.link = link_in(ring->header);
    scribe.progress = pages_allocate(ring->unit_count * sizeof *scribe.progress);
    scribe.tasks = pages_allocate(ring->unit_count * sizeof *scribe.tasks);
    scribe.records = pages_allocate((size_t)ring->unit_size * UNITS_PER_SLAB);
    if (!scribe.progress || !scribe.tasks || !scribe.records || !mirror_update(ring))
        return errno;
    open_outputs(&scribe);
    return scribe.link->is_deferred && job->desk ? write_at_end(&scribe) : follow(&scribe);
}
