#include "layout/ring.h"

#include "base/atomic.h"
#include "layout/versions.h"

bool ring_geometry_is_valid(const struct recorder_header *header)
{
    uint64_t units_size = (uint64_t)header->unit_size * header->unit_count;
    return header->unit_size >= 256 && header->unit_size % 8 == 0 &&
           header->unit_size <= CHUNK_DATA_LIMIT / UNITS_PER_SLAB &&
           header->unit_count <= 1U << 24 && header->units_offset % 8 == 0 &&
           header->units_offset >= sizeof *header &&
           (uint64_t)header->directory_offset + header->unit_count <= header->units_offset &&
           (uint64_t)header->options_offset + header->options_size <= header->units_offset &&
           (uint64_t)header->history_offset + header->history_size <= header->units_offset &&
           (uint64_t)header->options_size + header->history_size <= 1U << 15 &&
           header->units_offset + units_size <= header->segment.length;
}

bool ring_view_open(struct ring_view *view, void *mapping, size_t size)
{
    struct recorder_header header;
    if (size < sizeof header)
        return false;
    memcpy(&header, mapping, sizeof header);
    if (memcmp(header.segment.magic, SEGMENT_MAGIC, sizeof header.segment.magic) != 0 ||
        header.segment.kind != SEGMENT_RECORDER || header.segment.version > FORMAT_VERSION ||
        header.segment.length > size || !ring_geometry_is_valid(&header))
        return false;
    *view = (struct ring_view){
        .header = mapping,
        .directory = (uint8_t *)mapping + header.directory_offset,
        .units = (uint8_t *)mapping + header.units_offset,
        .size = size,
        .unit_size = header.unit_size,
        .unit_count = header.unit_count,
        .version = header.segment.version,
        .options = {(const char *)mapping + header.options_offset, header.options_size},
        .history = {(const char *)mapping + header.history_offset, header.history_size},
    };
    return true;
}

uint32_t directory_chunk_at(const uint8_t *directory, uint32_t unit_count, uint32_t unit)
{
    /* Pairs with the release in pool_publish: the header and the tail bytes are visible. */
    uint32_t count = LOAD_ACQUIRE(directory[unit]);
    if (count > UNITS_PER_SLAB || count > unit_count - unit)
        return 0;
    for (uint32_t i = 1; i < count; i++) {
        /* Pairs with the release fence in pool_take, for the second look at the first byte. */
        if (LOAD_ACQUIRE(directory[unit + i]) != UNIT_TAIL)
            return 0;
    }
    return LOAD_ACQUIRE(directory[unit]) == count ? count : 0;
}

/* It is the word before the records. */
static size_t chunk_published_size(const char *records)
{
    /* Pairs with the release in tdft_record_end: the records below `end` are complete. */
    return LOAD_ACQUIRE(((const uint32_t *)(const void *)records)[-1]);
}

struct slice chunk_records(const struct ring_view *view, uint32_t unit, uint32_t count)
{
    struct slice chunk = {(const char *)ring_chunk(view, unit), (size_t)count * view->unit_size};
    struct slice room = slice_skip(chunk, chunk_header_size(view->version));
    return slice_first(room, chunk_published_size(room.data));
}

/* Races with writers by design; the caller finds out afterwards whether the copy is good. */
__attribute__((no_sanitize("thread"))) static void copy_words(void *destination, const void *source,
                                                              size_t size)
{
    uint64_t *to = destination;
    const volatile uint64_t *from = source;
    for (size_t i = 0; i < (size + 7) / 8; i++)
        to[i] = from[i];
}

static uint64_t serial_of(const struct chunk_header *chunk)
{
    uint64_t serial;
    copy_words(&serial, &chunk->serial, sizeof serial);
    FENCE_ACQUIRE();
    return serial;
}

static bool copy_chunk(const struct ring_view *view, uint32_t unit, uint32_t count,
                       uint64_t serial_limit, struct chunk_header *copy)
{
    const struct chunk_header *chunk = ring_chunk(view, unit);
    uint64_t serial = serial_of(chunk);
    if (serial >= serial_limit)
        return false;
    size_t header_size = chunk_header_size(view->version);
    uint32_t size = (uint32_t)chunk_records(view, unit, count).size;
    copy_words(copy, chunk, header_size + size);
    memcpy((char *)copy + header_size - sizeof size, &size, sizeof size);
    /*
     * Pairs with the release fence in pool_take: if we copied newer bytes, we now see the
     * change.
     */
    FENCE_ACQUIRE();
    return directory_chunk_at(view->directory, view->unit_count, unit) == count &&
           serial_of(chunk) == serial;
}

void ring_copy(const struct ring_view *view, void *destination, struct ring_view *copy)
{
    const uint8_t *source = (const uint8_t *)view->header;
    /* Pairs with the increment in pool_publish. A track's chunks before its last are final. */
    uint64_t serial_limit = LOAD_ACQUIRE(view->header->next_serial);
    *copy = *view;
    copy->header = destination;
    copy->directory = (uint8_t *)destination + (view->directory - source);
    copy->units = (uint8_t *)destination + (view->units - source);
    copy->options.data = (const char *)destination + ((const uint8_t *)view->options.data - source);
    copy->history.data = (const char *)destination + ((const uint8_t *)view->history.data - source);
    copy_words(destination, source, (size_t)(view->units - source));
    memset(copy->directory, UNIT_FREE, view->unit_count);
    for (uint32_t unit = 0; unit < view->unit_count; unit++) {
        uint32_t count = directory_chunk_at(view->directory, view->unit_count, unit);
        if (count > 0 && copy_chunk(view, unit, count, serial_limit, ring_chunk(copy, unit))) {
            memset(copy->directory + unit, UNIT_TAIL, count);
            copy->directory[unit] = (uint8_t)count;
            unit += count - 1;
        }
    }
}
