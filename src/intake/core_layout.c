#include "intake/core_layout.h"

#include "base/bytes.h"
#include "layout/folder.h"

#include <elf.h>

enum {
    SEGMENT_LIMIT = 1 << 21,
    NOTES_LIMIT = 256 << 20,
    NOTE_HEADER_SIZE = 12,
};

/* A member of an ELF structure of the core's own class and byte order. */
#define ELF_FIELD(space, bytes, type, member)                                                      \
    load_unsigned((const uint8_t *)(bytes) + ((space)->pointer_size == 8                           \
                                                  ? offsetof(Elf64_##type, member)                 \
                                                  : offsetof(Elf32_##type, member)),               \
                  (space)->pointer_size == 8 ? sizeof(((Elf64_##type *)0)->member)                 \
                                             : sizeof(((Elf32_##type *)0)->member),                \
                  (space)->big_endian)

bool is_core(struct slice start)
{
    struct address_space space = {0};
    return space_take_elf_header(&space, start) &&
           ELF_FIELD(&space, start.data, Ehdr, e_type) == ET_CORE;
}

/* Empty unless all of it is there. */
static struct slice peek_at(struct stream *stream, uint64_t offset, size_t size)
{
    stream_seek(stream, offset);
    struct slice bytes = stream_peek(stream, size);
    return slice_first(bytes, stream_position(stream) == offset && bytes.size >= size ? size : 0);
}

static struct range range_of(uint64_t start, uint64_t size)
{
    return (struct range){start, size <= UINT64_MAX - start ? start + size : start};
}

/* Returns the part of the file that the header describes. */
static struct range take_program_header(struct core_layout *layout,
                                        const struct address_space *space, const char *header)
{
    uint64_t type = ELF_FIELD(space, header, Phdr, p_type);
    struct core_segment segment = {
        range_of(ELF_FIELD(space, header, Phdr, p_vaddr), ELF_FIELD(space, header, Phdr, p_memsz)),
        range_of(ELF_FIELD(space, header, Phdr, p_offset),
                 ELF_FIELD(space, header, Phdr, p_filesz)),
        ELF_FIELD(space, header, Phdr, p_flags) & PF_W,
    };
    if (type == PT_NOTE && range_size(layout->notes) == 0)
        layout->notes = segment.stored;
    else if (type == PT_LOAD && range_size(segment.memory) > 0 &&
             range_size(segment.stored) <= range_size(segment.memory))
        VECTOR_APPEND(layout->segments, segment);
    else
        return (struct range){0};
    return segment.stored;
}

static int by_offset(const void *left, const void *right)
{
    const struct core_segment *a = left;
    const struct core_segment *b = right;
    int order = COMPARE(a->stored.start, b->stored.start);
    return order ? order : COMPARE(a->stored.end, b->stored.end);
}

/* Otherwise a small file could have the same bytes searched a million times. */
static void drop_overlaps(struct core_layout *layout)
{
    size_t kept = 0;
    uint64_t end = 0;
    VECTOR_SORT(layout->segments, by_offset);
    for (size_t i = 0; i < layout->segments.count; i++) {
        struct core_segment segment = layout->segments.items[i];
        bool is_stored = range_size(segment.stored) > 0;
        if (is_stored && segment.stored.start < end)
            continue;
        end = is_stored ? segment.stored.end : end;
        layout->segments.items[kept++] = segment;
    }
    layout->segments.count = kept;
    layout->size = end;
}

bool read_core_layout(struct core_layout *layout, struct address_space *space,
                      struct stream *stream)
{
    *layout = (struct core_layout){0};
    struct slice start = stream_peek(stream, sizeof(Elf64_Ehdr));
    if (!space_take_elf_header(space, start))
        return false;
    uint64_t offset = ELF_FIELD(space, start.data, Ehdr, e_phoff);
    uint64_t count = ELF_FIELD(space, start.data, Ehdr, e_phnum);
    size_t size = ELF_FIELD(space, start.data, Ehdr, e_phentsize);
    if (size != (space->pointer_size == 8 ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr)))
        return false;
    /* The true count is then at the far end of the file, but the headers stop where data starts. */
    bool is_uncounted = count == PN_XNUM;
    uint64_t end = offset + (is_uncounted ? SEGMENT_LIMIT : count) * size;
    for (struct slice header; offset + size <= end && (header = peek_at(stream, offset, size)).size;
         offset += size) {
        struct range data = take_program_header(layout, space, header.data);
        if (is_uncounted && range_size(data) > 0 && data.start > offset && data.start < end)
            end = data.start;
    }
    drop_overlaps(layout);
    return layout->segments.count > 0;
}

static void take_name(struct core_hints *hints, struct slice path)
{
    hints->has_names = true;
    hints->has_openj9 |= slice_contains(path, "/libj9vm");
    hints->has_trace_engine |= slice_contains(path, "/libj9trc");
    hints->has_other_jvm |= slice_contains(path, "/libjvm.so");
    hints->has_our_library |= slice_contains(path, "/libtdftrace");
    if (slice_ends_with(path, TRACE_SUFFIX))
        slice_copy(hints->recorder_path, sizeof hints->recorder_path, path);
}

/* A count and a page size, three words for each file, and then their names. */
static void read_file_note(struct core_hints *hints, const struct address_space *space,
                           struct stream *stream, struct range note)
{
    const size_t word = space->pointer_size;
    struct slice start = peek_at(stream, note.start, word);
    if (start.size == 0)
        return;
    uint64_t count = load_unsigned((const uint8_t *)start.data, word, space->big_endian);
    if (count > range_size(note))
        return;
    for (uint64_t at = note.start + (2 + 3 * count) * word; at < note.end;) {
        if (peek_at(stream, at, 1).size == 0)
            return;
        struct slice rest = slice_first(stream_peek(stream, PATH_MAX), (size_t)(note.end - at));
        struct slice path = slice_take_until(&rest, '\0');
        take_name(hints, path);
        at += path.size + 1;
    }
}

static uint64_t padded(uint64_t size)
{
    return (size + 3) / 4 * 4;
}

void read_core_hints(struct core_layout *layout, const struct address_space *space,
                     struct stream *stream)
{
    const struct range notes = layout->notes;
    for (uint64_t at = notes.start; at < notes.end && range_size(notes) <= NOTES_LIMIT;) {
        struct slice header = peek_at(stream, at, NOTE_HEADER_SIZE);
        if (header.size == 0)
            return;
        struct range body =
            range_of(at + NOTE_HEADER_SIZE + padded(load32(header.data, space->big_endian)),
                     load32(header.data + 4, space->big_endian));
        if (load32(header.data + 8, space->big_endian) == NT_FILE && body.end <= notes.end) {
            read_file_note(&layout->hints, space, stream, body);
            return;
        }
        at = body.start + padded(range_size(body));
    }
}
