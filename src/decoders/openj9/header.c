#include "decoders/openj9/header.h"

#include "base/calendar.h"

enum {
    HEADER_LIMIT = 16 << 20,
    RECORD_SIZE_LIMIT = 256 << 20,
    TOP_BLOCK_SIZE = 44,
    RATE_BITS = 40
};
enum part {
    PART_CLOCK,
    PART_SERVICE,
    PART_STARTUP,
    PART_ACTIVATION,
    PART_PROCESSOR
};

#define EBCDIC_NAME "\xe4\xe3\xe3\xc8"

bool trc_is_recognised(const char start[SIGNATURE_SIZE])
{
    return memcmp(start, "UTTH", 4) == 0 || memcmp(start, EBCDIC_NAME, 4) == 0;
}

struct header_bytes {
    struct arena *arena;
    struct input *input;
    struct slice all;
    bool big_endian;
};

static uint32_t field32(const struct header_bytes *bytes, struct slice block, size_t offset)
{
    return offset + 4 <= block.size ? load32(block.data + offset, bytes->big_endian) : 0;
}

/* Empty if that part of the header is absent or garbled. */
static struct slice find_part(const struct header_bytes *bytes, enum part part)
{
    static const char *const names[] = {"UTTS", "UTSS", "UTSO", "UTTA", "UTPR"};
    size_t field = 24 + 4 * (size_t)part;
    uint32_t offset = field32(bytes, bytes->all, field);
    struct slice block = slice_skip(bytes->all, offset);
    uint32_t size = field32(bytes, block, 4);
    if (offset != 0 && size >= TRC_TAG_SIZE && size <= block.size &&
        memcmp(block.data, names[part], 4) == 0)
        return slice_first(block, size);
    if (offset != 0)
        input_damage(bytes->input, offset < bytes->all.size ? offset : field,
                     "a section of the header is garbled");
    return slice_of("");
}

static const char *read_pieces(const struct header_bytes *bytes, enum part part)
{
    struct slice rest = slice_skip(find_part(bytes, part), TRC_TAG_SIZE);
    struct sink lines = sink_growing();
    while (memchr(rest.data, '\0', rest.size)) {
        struct slice piece = slice_take_until(&rest, '\0');
        sink_put(&lines, piece);
        sink_text(&lines, piece.size > 0 ? "\n" : "");
    }
    const char *copy = arena_copy(bytes->arena, sink_slice(&lines));
    sink_free(&lines);
    return copy;
}

static bool read_parts(const struct header_bytes *bytes, struct trc_header *header)
{
    struct slice clock = find_part(bytes, PART_CLOCK);
    header->pointer_size = field32(bytes, clock, 40);
    if (header->pointer_size != 4 && header->pointer_size != 8)
        return false;
    header->start_ticks = load64(clock.data + 16, bytes->big_endian);
    header->start_ms = load64(clock.data + 24, bytes->big_endian);
    header->mark = field32(bytes, bytes->all, TRC_MARK_OFFSET);
    header->is_external = field32(bytes, clock, 32) != 0;
    header->generations = field32(bytes, clock, 36);

    struct slice service = slice_skip(find_part(bytes, PART_SERVICE), TRC_TAG_SIZE);
    header->service = arena_copy(bytes->arena, slice_take_until(&service, '\0'));
    header->startup_options = read_pieces(bytes, PART_STARTUP);
    header->trace_options = read_pieces(bytes, PART_ACTIVATION);

    struct slice processor = find_part(bytes, PART_PROCESSOR);
    header->architecture = field32(bytes, processor, 32);
    header->says_big_endian = field32(bytes, processor, 36);
    header->word_bits = field32(bytes, processor, 40);
    header->processors = field32(bytes, processor, 44);
    header->subtype = field32(bytes, processor, 64);
    header->counter_type =
        processor.size >= 72 ? field32(bytes, processor, 68) : TRC_COUNTER_ESTIMATED;
    return true;
}

static const char *read_top_block(const char *top, struct trc_header *header)
{
    header->big_endian = load32(top + 20, true) == TRC_SIGNATURE;
    header->size = load32(top + 4, header->big_endian);
    header->record_size = load32(top + 16, header->big_endian);
    if (load32(top + 20, header->big_endian) != TRC_SIGNATURE)
        return "the header is garbled at offset 20: it gives no byte order";
    if (load32(top + 8, header->big_endian) < TRC_VERSION)
        return "this trace is in a format below version 5 (Java 1.4.2 or earlier), which cannot be "
               "read";
    if (header->size < TOP_BLOCK_SIZE || header->size > HEADER_LIMIT)
        return "the header is garbled at offset 4: its length must be from 44 bytes to 16 MiB";
    if (header->record_size <= TRC_RECORD_HEADER_SIZE || header->record_size > RECORD_SIZE_LIMIT)
        return "the header is garbled at offset 16: the record size must be from 65 bytes to 256 "
               "MiB";
    return NULL;
}

enum header_outcome trc_read_header(struct input *input, struct arena *arena,
                                    struct trc_header *header)
{
    char top[TOP_BLOCK_SIZE];
    bool is_whole = input_read(input, 0, top, sizeof top) == sizeof top;
    const char *fault = is_whole ? read_top_block(top, header) : NULL;
    if (memcmp(top, EBCDIC_NAME, 4) == 0)
        fault = "this trace has an EBCDIC header, which cannot be read; format it on the z/OS "
                "system that wrote it";
    if (!fault && (!is_whole || header->size > input->size)) {
        input_damage(input, input->size, "the file is cut short in its header");
        return HEADER_CUT;
    }
    if (!fault) {
        char *all = allocate(header->size, 1);
        struct header_bytes bytes = {
            arena, input, {all, input_read(input, 0, all, header->size)}, header->big_endian};
        if (!read_parts(&bytes, header))
            fault = "the header gives no clock or pointer size, so no event can be read";
        free(all);
    }
    if (fault)
        log_say(input->log, input->name, "%s", fault);
    return fault ? HEADER_REFUSED : HEADER_READ;
}

static double ticks_per_ms(const struct trc_header *header)
{
    /* In the order of how common they are, for traces too short to tell them apart. */
    static const double powers[] = {1e6, 1e3, 1e4, 1e5, 1e7, 1e2, 1e1, 1};
    if (header->start_ticks == 0 || header->last_write_ticks <= header->start_ticks ||
        header->last_write_ms < header->start_ms)
        return 1000;
    double ticks = (double)(header->last_write_ticks - header->start_ticks);
    double ms = (double)(header->last_write_ms - header->start_ms);
    /* Each end has lost its fraction of a millisecond. */
    for (size_t i = 0; i < COUNT_OF(powers); i++) {
        if (ticks >= powers[i] * (ms - 1) && ticks <= powers[i] * (ms + 1))
            return powers[i];
    }
    return ticks > ms && ms > 0 ? ticks / ms : 1;
}

void trc_estimate_rate(struct trc_header *header)
{
    header->ns_per_tick =
        (uint64_t)((double)NS_PER_MS / ticks_per_ms(header) * (double)(UINT64_C(1) << RATE_BITS) +
                   0.5);
}

int64_t trc_time_ns(const struct trc_header *header, uint64_t ticks)
{
    const uint64_t seconds_from_1900_to_1970 = 2208988800;
    const uint64_t second = NS_PER_SECOND;
    switch (header->counter_type) {
    case 0:
    case 1:
        return (int64_t)(ticks & INT64_MAX);
    case TRC_COUNTER_SECONDS:
        return (int64_t)((ticks >> 32) * second + (uint32_t)ticks);
    case TRC_COUNTER_STCK:
        return (int64_t)((ticks >> 12) * 1000 + (ticks & 0xfff) * 1000 / 4096 -
                         seconds_from_1900_to_1970 * second);
    default: {
        __extension__ __int128 elapsed =
            (__int128)(int64_t)(ticks - header->start_ticks) * header->ns_per_tick;
        return (int64_t)(header->start_ms * (uint64_t)NS_PER_MS + (uint64_t)(elapsed >> RATE_BITS));
    }
    }
}
