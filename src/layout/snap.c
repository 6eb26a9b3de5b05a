#include "layout/snap.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "base/io.h"
#include "base/pages.h"
#include "layout/folder.h"
#include "layout/versions.h"

#include <errno.h>

static void put_string(struct sink *out, struct slice area)
{
    sink_put(out, slice_take_until(&area, '\0'));
    sink_char(out, '\0');
}

struct slice ring_status(const struct ring_view *ring, int64_t time_ns,
                         char buffer[STATUS_SIZE_LIMIT])
{
    struct status_record status = {.time_ns = time_ns};
    if (LOAD_RELAXED(ring->header->detour) & DETOUR_SUSPENDED)
        status.flags |= STATUS_SUSPENDED;
    if (LOAD_RELAXED(ring->header->was_suspended))
        status.flags |= STATUS_WAS_SUSPENDED;
    struct sink out = sink_over(buffer, STATUS_SIZE_LIMIT);
    out.at += sizeof(struct record_header) + sizeof status;
    for (size_t i = 0; i < LOSS_ENTRIES; i++) {
        const struct loss *shared = &ring->header->losses[i];
        struct loss loss = {LOAD_RELAXED(shared->thread), LOAD_RELAXED(shared->count),
                            LOAD_RELAXED(shared->time_ns)};
        if (loss.count > 0) {
            sink_put(&out, BYTES_OF(loss));
            status.loss_count++;
        }
    }
    put_string(&out, ring->options);
    put_string(&out, ring->history);
    struct record_header header = {RECORD_STATUS, (uint16_t)sink_size(&out), 0};
    memcpy(mempcpy(buffer, &header, sizeof header), &status, sizeof status);
    return sink_slice(&out);
}

static bool write_batch(const struct snap *snap, uint64_t *end)
{
    struct slice bytes = batch_finish(&snap->room->batch, UINT64_MAX);
    errno = EFBIG;
    if (*end + bytes.size > snap->size_limit ||
        !write_all_at(snap->fd, bytes.data, bytes.size, *end))
        return false;
    *end += bytes.size;
    return true;
}

static bool write_records(const struct snap *snap, uint64_t *end, struct chunk_header chunk,
                          struct slice records)
{
    struct block_batch *batch = &snap->room->batch;
    chunk.recording = (uint32_t)snap->ring->header->segment.recording;
    /* Even an empty chunk is written, so that the track's numbers have no gap. */
    do {
        if (batch_is_full(batch) && !write_batch(snap, end))
            return false;
        block_pack(&batch->tables, &chunk, &records, BLOCK_TARGET_SIZE, batch_next_block(batch));
        batch_keep_block(batch);
    } while (records.size > 0);
    return true;
}

static struct slice records_at(const struct ring_view *ring, uint32_t unit)
{
    uint32_t count = directory_chunk_at(ring->directory, ring->unit_count, unit);
    return count ? chunk_records(ring, unit, count) : (struct slice){0};
}

/* In the order of their serial numbers, since a module must come before its tracepoints. */
static bool write_metadata(const struct snap *snap, uint64_t *end)
{
    const struct ring_view *ring = snap->ring;
    for (uint64_t lowest = 0;;) {
        const struct chunk_header *next = NULL;
        struct slice records = {0};
        for (uint32_t unit = 0; unit < ring->unit_count; unit++) {
            const struct chunk_header *chunk = ring_chunk(ring, unit);
            if (records_at(ring, unit).data && chunk->block.kind == BLOCK_METADATA &&
                chunk->serial >= lowest && chunk->serial < UINT64_MAX &&
                (!next || chunk->serial < next->serial)) {
                next = chunk;
                records = records_at(ring, unit);
            }
        }
        if (!next || !write_records(snap, end, chunk_header_load(next, ring->version), records))
            return !next;
        lowest = next->serial + 1;
    }
}

static bool write_events(const struct snap *snap, uint64_t *end, uint32_t unit)
{
    struct slice records = records_at(snap->ring, unit);
    if (!records.data || ring_chunk(snap->ring, unit)->block.kind == BLOCK_METADATA)
        return true;
    struct chunk_header chunk =
        chunk_header_load(ring_chunk(snap->ring, unit), snap->ring->version);
    if (snap->kind == SEGMENT_STREAM && chunk.drained > 0 && chunk.drained >= records.size)
        return true;
    return write_records(snap, end, chunk, records);
}

bool snap_write(const struct snap *snap)
{
    struct segment_header header = snap->ring->header->segment;
    uint64_t end = snap->offset + sizeof header;
    struct chunk_header metadata = {.block.kind = BLOCK_METADATA};
    bool good = write_metadata(snap, &end) &&
                write_records(snap, &end, metadata,
                              ring_status(snap->ring, header.end_ns, snap->room->status));
    for (uint32_t unit = 0; good && unit < snap->ring->unit_count; unit++)
        good = write_events(snap, &end, unit);
    good = good && write_batch(snap, &end);
    header.version = FORMAT_VERSION;
    header.kind = (uint16_t)snap->kind;
    header.flags |= snap->kind == SEGMENT_STREAM ? SEGMENT_HOLDS_END : 0;
    header.length = end - snap->offset;
    return good && write_all_at(snap->fd, &header, sizeof header, snap->offset);
}

bool snap_take(const struct ring_view *ring, int fd, uint64_t size_limit)
{
    size_t size = sizeof(struct snap_room) + ring->size;
    struct snap_room *room = pages_allocate(size);
    if (!room)
        return false;
    struct ring_view copy;
    /* Taken first, so that a wait which began before this time was there throughout the copy. */
    int64_t end_ns = clock_ns(CLOCK_REALTIME);
    ring_copy(ring, room + 1, &copy);
    copy.header->segment.end_ns = end_ns;
    bool done = snap_write(&(struct snap){&copy, SEGMENT_SNAP, fd, 0, size_limit, room});
    int error = errno;
    munmap(room, size);
    errno = error;
    return done;
}

void put_snap_name(struct sink *name, uint32_t pid, uint32_t number)
{
    int64_t now = clock_ns(CLOCK_REALTIME);
    sink_text(name, "Snap.");
    put_compact_day(name, now);
    sink_char(name, '.');
    put_compact_time(name, now);
    sink_char(name, '.');
    sink_unsigned(name, pid);
    sink_char(name, '.');
    sink_zero_padded(name, number, 4);
    sink_text(name, TRACE_SUFFIX);
}
