#include "decoding.h"

#include "decoders/openj9/trc.h"

enum {
    RECORD_SIZE = 1024,
    FIRST_ENTRY = 66, /* after a record's header and a name of one letter */
    START_TICKS = 77,
    START_MS = 5000,
    MODE_SNAP = 0,
    MODE_STREAM = 1
};

static void put_words(struct sink *out, const uint32_t *words, size_t count)
{
    sink_bytes(out, words, count * sizeof *words);
}

#define PUT_WORDS(out, ...)                                                                        \
    put_words(out, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void put_tag(struct sink *out, const char *name, uint32_t size)
{
    sink_bytes(out, name, 4);
    PUT_WORDS(out, size, 5, 0);
}

static struct sink begin_file(uint32_t mode)
{
    struct sink out = sink_growing();
    put_tag(&out, "UTTH", 244);
    PUT_WORDS(&out, RECORD_SIZE, 0x12345678, 48, 96, 116, 136, 164, 0);
    put_tag(&out, "UTTS", 48);
    PUT_WORDS(&out, START_TICKS, 0, START_MS, 0, mode, 1, 8, 0);
    put_tag(&out, "UTSS", 20);
    sink_bytes(&out, "jvm", 4);
    put_tag(&out, "UTSO", 20);
    sink_bytes(&out, "-Xa", 4);
    put_tag(&out, "UTTA", 28);
    sink_bytes(&out, "MAXIMAL=all", 12);
    put_tag(&out, "UTPR", 80);
    put_tag(&out, "PINF", 64);
    PUT_WORDS(&out, 6, 0, 64, 2);
    put_tag(&out, "PIN", 24);
    PUT_WORDS(&out, 12, 7, 0, 0);
    return out;
}

/* A thread's first record. The Nth letter is an event at N ms, and a tick is a nanosecond. */
static void add_record(struct sink *out, uint32_t thread, const char *letters)
{
    const uint8_t entry_size = 14;
    const uint32_t ms = 1000000;
    uint32_t count = (uint32_t)strlen(letters);
    size_t start = sink_size(out);
    PUT_WORDS(out, START_TICKS + count * ms, 0, 0, 0, START_TICKS + 100 * ms, 0, START_MS + 100, 0,
              thread, 0, 0, 0, 0, 0, FIRST_ENTRY, FIRST_ENTRY + count * entry_size);
    sink_bytes(out, "w\0", 3);
    for (uint32_t i = 0; i < count; i++) {
        sink_bytes(out, "\0\1\4", 3);
        PUT_WORDS(out, START_TICKS + (i + 1) * ms, 1);
        sink_printf(out, "m%c%c", letters[i], entry_size);
    }
    sink_repeat(out, '\xa5', RECORD_SIZE - (sink_size(out) - start));
}

static void each_thread_is_a_strand_on_wall_time(void **state)
{
    (void)state;
    struct sink file = begin_file(MODE_STREAM);
    add_record(&file, 0x10, "abc");
    add_record(&file, 0x20, "x");
    assert_true(trc_decoder.recognises(file.begin));
    struct decoding decoding;
    decoding_open(&decoding, &trc_decoder, sink_slice(&file));
    assert_parts(&decoding, "abc|x|");
    struct event event = first_event_of(&decoding, 0);
    assert_int_equal(event.time_ns, (START_MS + 1) * NS_PER_MS);
    assert_int_equal(event.steady_ns, event.time_ns);
    assert_string_equal(event.tracepoint->label, "m.3");
    assert_string_equal(event_thread(&event)->label, "0x10");
    assert_string_equal(event_process(&event)->options, "MAXIMAL=all\n");
    assert_int_equal(event_process(&event)->omissions, 0);
    decoding_close(&decoding);
    sink_free(&file);
}

static void a_snap_omits_the_threads_that_had_ended(void **state)
{
    (void)state;
    struct sink file = begin_file(MODE_SNAP);
    add_record(&file, 0x10, "ab");
    struct decoding decoding;
    decoding_open(&decoding, &trc_decoder, sink_slice(&file));
    assert_parts(&decoding, "ab|");
    assert_int_equal(decoding.model.processes.items[0]->omissions, OMITS_ENDED_THREADS);
    decoding_close(&decoding);
    sink_free(&file);
}

static void a_cut_within_a_record_is_damage(void **state)
{
    (void)state;
    struct sink file = begin_file(MODE_STREAM);
    add_record(&file, 0x10, "ab");
    size_t first_end = sink_size(&file);
    add_record(&file, 0x20, "x");
    for (size_t size = first_end + 1; size < sink_size(&file); size++) {
        struct decoding decoding;
        decoding_open(&decoding, &trc_decoder, slice_first(sink_slice(&file), size));
        assert_true(decoding.model.processes.items[0]->omissions & OMITS_DAMAGED_PARTS);
        assert_int_equal(first_event_of(&decoding, 0).time_ns, (START_MS + 1) * NS_PER_MS);
        decoding_close(&decoding);
    }
    sink_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_is_a_strand_on_wall_time),
        cmocka_unit_test(a_snap_omits_the_threads_that_had_ended),
        cmocka_unit_test(a_cut_within_a_record_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
