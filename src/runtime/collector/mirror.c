#include "runtime/collector/mirror.h"

#include "base/pages.h"
#include "runtime/collector/live_chunk.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"

#include <errno.h>

enum {
    MODULE_LIMIT = 1024
};

struct place {
    uint32_t unit;
    uint32_t count; /* 0: nowhere */
    uint64_t serial;
};

struct active_bytes {
    struct slice original;
    void *copy;
};

static struct {
    struct place chunk;
    size_t copied_size; /* of that chunk */
    size_t module_count;
    struct active_bytes modules[MODULE_LIMIT];
} mirror;

bool mirror_start(const struct ring_view *ring)
{
    /* Twice the room, since its chunks need not break where the originals do. */
    struct ring_view own = *ring;
    own.unit_count = 2 * ring->unit_count;
    own.header = pages_allocate(sizeof *own.header);
    own.directory = pages_allocate(own.unit_count);
    own.units = pages_allocate((size_t)own.unit_count * own.unit_size);
    if (!own.header || !own.directory || !own.units)
        return false;
    errno = EBADMSG;
    recorder.control = control_of(ring);
    if (!recorder.control || ring->unit_count == 0 || ring->unit_count % UNITS_PER_SLAB != 0 ||
        !pools_init(&own, false))
        return false;
    /* Losses, options and their history are read where they are. */
    recorder.backing.ring = own;
    recorder.backing.ring.header = ring->header;
    metadata_reset();
    return true;
}

/* Chunks of metadata are never overwritten, so what is found stays. */
static struct place find_chunk_after(const struct ring_view *ring, struct place last)
{
    struct place next = {0};
    for (uint32_t unit = 0; unit < ring->unit_count; unit++) {
        struct chunk_header header;
        uint32_t count = look_at_chunk(ring, unit, &header);
        if (count > 0 && header.block.kind == BLOCK_METADATA &&
            (last.count == 0 || header.serial > last.serial) &&
            (next.count == 0 || header.serial < next.serial))
            next = (struct place){unit, count, header.serial};
    }
    return next;
}

static bool copy_record(const struct record *record)
{
    /* metadata_append reads a definition's id twice, so it must be aligned and stand still. */
    struct tracepoint_record fixed;
    struct record_draft draft = {.id = record->header.id, .bytes = record->payload};
    if (draft.id == RECORD_TRACEPOINT) {
        if (!payload_take(&draft.bytes, &fixed, sizeof fixed))
            return false;
        draft.fixed = BYTES_OF(fixed);
    }
    void *copy = metadata_append(&draft);
    if (copy && draft.id == RECORD_ACTIVE && mirror.module_count < MODULE_LIMIT)
        mirror.modules[mirror.module_count++] = (struct active_bytes){record->payload, copy};
    return copy != NULL;
}

static bool copy_new_records(const struct ring_view *ring)
{
    struct slice rest =
        slice_skip(chunk_records(ring, mirror.chunk.unit, mirror.chunk.count), mirror.copied_size);
    for (struct record record; record_next(&rest, &record);) {
        if (record.header.id != RECORD_LEDGER && !copy_record(&record))
            return false;
        mirror.copied_size += record.header.size;
    }
    return true;
}

bool mirror_update(const struct ring_view *ring)
{
    for (;;) {
        /* Looking ahead first means that this chunk is complete if we move on from it. */
        struct place next = find_chunk_after(ring, mirror.chunk);
        errno = EBADMSG;
        if (mirror.chunk.count > 0 && !copy_new_records(ring))
            return false;
        if (next.count == 0)
            break;
        mirror.chunk = next;
        mirror.copied_size = 0;
    }
    control_lock(recorder.control);
    for (size_t i = 0; i < mirror.module_count; i++) {
        const struct active_bytes *module = &mirror.modules[i];
        memcpy(module->copy, module->original.data, module->original.size);
    }
    control_unlock(recorder.control);
    return true;
}

bool mirror_take_ledgers(const struct ring_view *ring)
{
    errno = EBADMSG;
    for (struct place chunk = {0}; (chunk = find_chunk_after(ring, chunk)).count > 0;) {
        struct slice rest = chunk_records(ring, chunk.unit, chunk.count);
        for (struct record record; record_next(&rest, &record);) {
            if (record.header.id == RECORD_LEDGER && !copy_record(&record))
                return false;
        }
    }
    return true;
}
