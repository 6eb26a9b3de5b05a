#include "intake/gleaning.h"

#include "process_memory/signs.h"

enum {
    LOOK_AHEAD = 4096,
    KEPT_LIMIT = 512 << 20,
    /* Texts have no tag, so the Java heap may be full of what looks like them. */
    KEPT_TEXT_LIMIT = 16 << 20,
    SERVICE_SIZE_LIMIT = 512,
};

struct window {
    struct slice bytes;
    struct range stored; /* of those bytes that have enough after them to be judged */
};

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static bool is_all_zeros(struct slice bytes)
{
    return bytes.data[0] == 0 && memcmp(bytes.data, bytes.data + 1, bytes.size - 1) == 0;
}

static void keep_wanted(struct gleaning *gleaning, const struct window *window)
{
    struct range part = {gleaning->wanted.start, lesser(gleaning->wanted.end, window->stored.end)};
    part.start = part.start > window->stored.start ? part.start : window->stored.start;
    if (part.start >= part.end)
        return;
    gleaning->wanted.start = part.end;
    struct slice bytes = {window->bytes.data + (part.start - window->stored.start),
                          (size_t)range_size(part)};
    if (is_all_zeros(bytes))
        return;
    struct kept_piece piece = {part, arena_copy(&gleaning->arena, bytes)};
    VECTOR_APPEND(gleaning->pieces, piece);
    gleaning->kept_size += bytes.size + 2 * sizeof piece;
}

static void want(struct gleaning *gleaning, const struct window *window, uint64_t start,
                 uint64_t size)
{
    uint64_t end = start + lesser(size, UINT64_MAX - start);
    if (start > gleaning->wanted.end)
        gleaning->wanted.start = start;
    if (end > gleaning->wanted.end)
        gleaning->wanted.end = end;
    keep_wanted(gleaning, window);
}

/* The service string is short, and the start-up options have one to a line. 0 if it is neither. */
static uint64_t size_of_jvm_text(struct slice rest)
{
    const char *end = memchr(rest.data, '\0', rest.size);
    struct slice text = end ? slice_between(rest.data, end) : rest;
    bool fits = text.data[0] == '-' ? memmem(text.data, lesser(text.size, LOOK_AHEAD), "\n", 1) != 0
                                    : text.size < SERVICE_SIZE_LIMIT;
    for (size_t i = 0; fits && i < text.size && i < SIGN_SIZE; i++)
        fits = (uint8_t)text.data[i] >= '\n' && (uint8_t)text.data[i] < 0x80;
    if (!fits)
        return 0;
    return end ? text.size + 1 : JVM_TEXT_LIMIT;
}

static void glean_window(struct gleaning *gleaning, const struct address_space *space,
                         const struct window *window, uint64_t address)
{
    struct slice judged = slice_first(window->bytes, range_size(window->stored) + SIGN_SIZE - 1);
    size_t at = 0;
    size_t text_end = 0;
    keep_wanted(gleaning, window);
    for (struct sign sign; (sign = next_sign(space, judged, address, &at)).kind != SIGN_NONE;) {
        size_t start = (size_t)(sign.address - address);
        if (sign.kind == SIGN_TEXT && start >= text_end && gleaning->text_size < KEPT_TEXT_LIMIT) {
            struct slice rest = slice_skip(window->bytes, start);
            sign.size = size_of_jvm_text(rest);
            gleaning->text_size += sign.size;
            text_end = start + strnlen(rest.data, rest.size);
        }
        if (sign.size > 0)
            want(gleaning, window, window->stored.start + start, sign.size);
    }
}

static void glean_segment(struct gleaning *gleaning, const struct address_space *space,
                          const struct core_segment *segment, struct stream *stream)
{
    stream_seek(stream, segment->stored.start);
    for (uint64_t at = segment->stored.start;
         at < segment->stored.end && at == stream_position(stream);) {
        struct window window = {stream_peek(stream, (size_t)2 * LOOK_AHEAD), {at, at}};
        size_t size = window.bytes.size;
        if (size >= (size_t)2 * LOOK_AHEAD)
            size = (size - LOOK_AHEAD) / SIGN_SIZE * SIGN_SIZE;
        size = (size_t)lesser(size, segment->stored.end - at);
        if (size == 0)
            return;
        window.stored.end += size;
        glean_window(gleaning, space, &window,
                     segment->memory.start + (at - segment->stored.start));
        stream_advance(stream, size);
        at += size;
        if (gleaning->kept_size > KEPT_LIMIT) {
            stream_fail(stream, FAULT_REFUSED, "its trace takes over 512 MiB; unpack it first");
            return;
        }
    }
}

void glean_core(struct gleaning *gleaning, const struct core_layout *layout,
                const struct address_space *space, struct stream *stream)
{
    for (size_t i = 0; i < layout->segments.count && gleaning->kept_size <= KEPT_LIMIT; i++) {
        const struct core_segment *segment = &layout->segments.items[i];
        if (segment->is_writable && range_size(segment->stored) > 0)
            glean_segment(gleaning, space, segment, stream);
    }
    if (gleaning->kept_size <= KEPT_LIMIT && stream_position(stream) < layout->size)
        stream_seek(stream, layout->size);
    gleaning->end = stream_position(stream);
}

static size_t first_ending_after(const struct gleaning *gleaning, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = gleaning->pieces.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (gleaning->pieces.items[middle].stored.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void gleaning_read(const struct gleaning *gleaning, uint64_t offset, void *bytes, size_t size)
{
    memset(bytes, 0, size);
    for (size_t i = first_ending_after(gleaning, offset); i < gleaning->pieces.count; i++) {
        const struct kept_piece *piece = &gleaning->pieces.items[i];
        uint64_t start = piece->stored.start > offset ? piece->stored.start : offset;
        uint64_t end = lesser(piece->stored.end, offset + size);
        if (start >= end)
            return;
        memcpy((char *)bytes + (start - offset), piece->bytes + (start - piece->stored.start),
               (size_t)(end - start));
    }
}

struct range gleaning_next_data(const struct gleaning *gleaning, uint64_t offset)
{
    size_t i = first_ending_after(gleaning, offset);
    return i < gleaning->pieces.count ? gleaning->pieces.items[i].stored : (struct range){0};
}

void gleaning_free(struct gleaning *gleaning)
{
    free(gleaning->pieces.items);
    arena_free(&gleaning->arena);
}
