#include "intake/core_space.h"

#include "input/file_input.h"

#include <errno.h>

static const struct core_segment *segment_at(const struct core_space *core, uint64_t address)
{
    const struct core_segment *segments = core->layout.segments.items;
    size_t low = 0;
    for (size_t high = core->layout.segments.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (segments[middle].memory.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < segments[low - 1].memory.end ? &segments[low - 1] : NULL;
}

static size_t at_most(size_t size, uint64_t limit)
{
    return size < limit ? size : (size_t)limit;
}

static size_t read_stored(struct core_space *core, uint64_t offset, void *bytes, size_t size)
{
    struct input *file = core->stream->file;
    if (offset >= core->size)
        return 0;
    size = at_most(size, core->size - offset);
    if (!file) {
        gleaning_read(&core->gleaning, offset, bytes, size);
        return size;
    }
    ssize_t got = file->type->read(file, bytes, size, offset);
    if (got < 0)
        stream_fail(core->stream, FAULT_REFUSED, strerror(errno));
    return got < 0 ? 0 : (size_t)got;
}

static size_t read_part(struct core_space *core, uint64_t address, void *bytes, size_t size)
{
    const struct core_segment *segment = segment_at(core, address);
    if (!segment)
        return 0;
    uint64_t within = address - segment->memory.start;
    if (within < range_size(segment->stored))
        return read_stored(core, segment->stored.start + within, bytes,
                           at_most(size, range_size(segment->stored) - within));
    size = at_most(size, segment->memory.end - address);
    memset(bytes, 0, size);
    return size;
}

static size_t read_core(struct address_space *space, uint64_t address, void *bytes, size_t size)
{
    size_t done = 0;
    for (size_t got = 1; done < size && got > 0; done += got)
        got = read_part((struct core_space *)space, address + done, (char *)bytes + done,
                        size - done);
    return done;
}

static struct range next_data_in_core(struct address_space *space, struct range within)
{
    struct core_space *core = (struct core_space *)space;
    const struct core_segment *segment = segment_at(core, within.start);
    if (!segment || within.start - segment->memory.start >= range_size(segment->stored))
        return (struct range){0};
    uint64_t offset = segment->stored.start + (within.start - segment->memory.start);
    struct input *file = core->stream->file;
    struct range data = file ? (struct range){file_next_data(file, offset), core->size}
                             : gleaning_next_data(&core->gleaning, offset);
    data.start = data.start > offset ? data.start : offset;
    data.end = data.end < segment->stored.end ? data.end : segment->stored.end;
    if (data.start >= data.end || data.start - offset >= range_size(within))
        return (struct range){0};
    uint64_t size = data.end - offset < range_size(within) ? data.end - offset : range_size(within);
    return (struct range){within.start + (data.start - offset), within.start + size};
}

static bool notes_come_first(const struct core_layout *layout)
{
    for (size_t i = 0; i < layout->segments.count; i++) {
        if (range_size(layout->segments.items[i].stored) > 0)
            return layout->notes.end <= layout->segments.items[i].stored.start;
    }
    return true;
}

bool core_space_open(struct core_space *core, struct stream *stream)
{
    *core = (struct core_space){.base = {.read = read_core, .next_data = next_data_in_core},
                                .stream = stream};
    if (!read_core_layout(&core->layout, &core->base, stream))
        return false;
    if (stream->file || notes_come_first(&core->layout))
        read_core_hints(&core->layout, &core->base, stream);
    return true;
}

static int by_address(const void *left, const void *right)
{
    return COMPARE(((const struct core_segment *)left)->memory.start,
                   ((const struct core_segment *)right)->memory.start);
}

void core_space_load(struct core_space *core)
{
    struct stream *stream = core->stream;
    struct core_layout *layout = &core->layout;
    if (!stream->file) {
        glean_core(&core->gleaning, layout, &core->base, stream);
        if (!notes_come_first(layout))
            read_core_hints(layout, &core->base, stream);
        /* Its checksum is at the end. */
        stream_seek(stream, UINT64_MAX);
    }
    core->size = stream->file ? stream->file->size : core->gleaning.end;
    VECTOR_SORT(layout->segments, by_address);
    for (size_t i = 0; i < layout->segments.count; i++) {
        const struct core_segment *segment = &layout->segments.items[i];
        bool overlaps =
            i + 1 < layout->segments.count && segment[1].memory.start < segment->memory.end;
        if (segment->is_writable && !overlaps)
            VECTOR_APPEND(core->base.regions, segment->memory);
    }
}

void core_space_close(struct core_space *core)
{
    free(core->base.regions.items);
    free(core->layout.segments.items);
    gleaning_free(&core->gleaning);
}
