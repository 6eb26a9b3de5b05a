#include "decoding.h"

#include "decoders/tdft/tdft.h"
#include "layout/blocks.h"

static struct {
    struct segment_header header;
    uint8_t blocks[2 * BLOCK_SIZE_LIMIT];
} file;

static void begin_stream(enum ending ending)
{
    file.header = (struct segment_header){.version = FORMAT_VERSION,
                                          .kind = SEGMENT_STREAM,
                                          .header_size = sizeof file.header,
                                          .pointer_size = 8,
                                          .length = sizeof file.header,
                                          .ending = ending};
    memcpy(file.header.magic, SEGMENT_MAGIC, sizeof file.header.magic);
}

/* A chunk begins at 1000 times its sequence, and has an event for each letter. */
static void add_chunk(uint64_t sequence, int64_t wall_offset_ns, const char *letters)
{
    char records[256];
    size_t size = 0;
    for (uint32_t i = 0; letters[i]; i++) {
        struct record_draft draft = {
            .id = FIRST_TRACEPOINT_ID, .ticks = i, .bytes = {letters + i, 1}};
        draft_write(&draft, records + size);
        size += draft_size(&draft);
    }
    struct chunk_header chunk = {.block.kind = BLOCK_EVENTS,
                                 .sequence = sequence,
                                 .thread = 7,
                                 .clock = {1000 * (int64_t)sequence, UINT64_C(1) << 32},
                                 .wall_offset_ns = wall_offset_ns,
                                 .track = RESERVED_TRACKS + 1};
    struct packing_tables tables;
    file.header.length += block_pack(&tables, &chunk, &(struct slice){records, size}, SIZE_MAX,
                                     file.blocks + file.header.length - sizeof file.header);
}

static const struct process *decode(struct decoding *decoding, size_t size)
{
    decoding_open(decoding, &tdft_decoder, (struct slice){(const char *)&file, size});
    return decoding->model.processes.count ? decoding->model.processes.items[0] : NULL;
}

static void each_block_is_a_part_with_its_own_wall_time(void **state)
{
    (void)state;
    begin_stream(ENDING_CLEAN);
    add_chunk(2, -90000, "cd");
    add_chunk(1, 50000, "ab");
    struct decoding decoding;
    assert_int_equal(decode(&decoding, file.header.length)->omissions, 0);
    assert_parts(&decoding, "ab|cd|");
    struct event event = first_event_of(&decoding, 1);
    assert_int_equal(event.steady_ns, 2000);
    assert_int_equal(event.time_ns, -88000);
    assert_string_equal(event_file(&event), "memory");
    decoding_close(&decoding);
}

static void missing_and_repeated_chunks_show_from_any_part(void **state)
{
    (void)state;
    begin_stream(ENDING_UNKNOWN);
    add_chunk(2, 0, "a");
    add_chunk(2, 0, "abc");
    add_chunk(4, 0, "x");
    struct decoding decoding;
    assert_int_equal(decode(&decoding, file.header.length)->omissions,
                     OMITS_OLD_EVENTS | OMITS_LAST_EVENTS);
    assert_parts(&decoding, "a|bc|?x|");
    decoding_close(&decoding);
}

static void a_stream_cut_anywhere_keeps_its_whole_blocks(void **state)
{
    (void)state;
    begin_stream(ENDING_CLEAN);
    add_chunk(1, 0, "ab");
    size_t first_end = file.header.length;
    add_chunk(2, 0, "cd");
    for (size_t size = SIGNATURE_SIZE; size < file.header.length; size++) {
        struct decoding decoding;
        decode(&decoding, size);
        assert_true(decoding.input->is_damaged);
        assert_parts(&decoding, size < first_end ? "" : "ab|");
        decoding_close(&decoding);
    }
}

static void a_wrong_checksum_shows_when_the_block_is_read(void **state)
{
    (void)state;
    begin_stream(ENDING_CLEAN);
    add_chunk(1, 0, "ab");
    file.blocks[sizeof(struct chunk_header)] ^= 1;
    add_chunk(2, 0, "cd");
    struct decoding decoding;
    const struct process *process = decode(&decoding, file.header.length);
    assert_int_equal(process->omissions, 0);
    assert_parts(&decoding, "|cd|");
    assert_int_equal(process->omissions, OMITS_DAMAGED_PARTS);
    decoding_close(&decoding);
}

static void a_later_version_is_refused(void **state)
{
    (void)state;
    begin_stream(ENDING_CLEAN);
    file.header.version++;
    struct decoding decoding;
    assert_null(decode(&decoding, file.header.length));
    assert_false(decoding.is_readable);
    decoding_close(&decoding);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_is_a_part_with_its_own_wall_time),
        cmocka_unit_test(missing_and_repeated_chunks_show_from_any_part),
        cmocka_unit_test(a_stream_cut_anywhere_keeps_its_whole_blocks),
        cmocka_unit_test(a_wrong_checksum_shows_when_the_block_is_read),
        cmocka_unit_test(a_later_version_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
