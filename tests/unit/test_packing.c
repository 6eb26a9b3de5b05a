#include "layout/packing.h"
#include "unit.h"

static uint8_t records[BLOCK_DATA_LIMIT];
static uint8_t packed[2 * BLOCK_DATA_LIMIT];
static uint8_t unpacked[BLOCK_DATA_LIMIT + PACKING_SLACK];
static uint8_t plainly_packed[2 * BLOCK_DATA_LIMIT];
static struct packing_tables tables;

/* Some end in one of a few texts. */
static size_t make_records(void)
{
    size_t size = 0;
    for (unsigned count = random_below(400); count > 0; count--) {
        char payload[300];
        unsigned text = random_below(2) ? 1 + random_below(8) : 0;
        for (size_t i = 0; i < sizeof payload; i++)
            payload[i] = (char)(random_below(3) || (text && i > 8) ? i + text : random_bits());
        struct record_draft draft = {
            .id = (uint16_t)(random_below(2) ? random_below(35) : random_bits()),
            .ticks = (uint32_t)random_number(),
            .bytes = {payload,
                      text ? 20 * text : random_below(random_below(2) ? 20 : sizeof payload)},
        };
        draft_write(&draft, records + size);
        size += draft_size(&draft);
    }
    return size;
}

static struct slice pack(size_t size)
{
    struct slice rest = {(const char *)records, size};
    struct packing_summary summary;
    uint8_t *end = pack_records(&tables, &rest, SIZE_MAX, packed, &summary);
    assert_int_equal(rest.size, 0);
    return (struct slice){(const char *)packed, (size_t)(end - packed)};
}

static void records_come_back_exactly(void **state)
{
    (void)state;
    for (int i = 0; i < 300; i++) {
        size_t size = make_records();
        struct slice bytes = pack(size);
        assert_true(bytes.size <= packed_bound(size));
        assert_true(unpack_records(bytes, unpacked, size));
        assert_memory_equal(unpacked, records, size);
        memset(unpacked, 0xff, sizeof unpacked);
        assert_true(unpack_records_plainly(bytes, unpacked, size));
        assert_memory_equal(unpacked, records, size);
        assert_true(size == 0 ||
                    !unpack_records(slice_first(bytes, bytes.size - 1), unpacked, size));
    }
}

static void every_processor_packs_alike(void **state)
{
    (void)state;
    for (int i = 0; i < 300; i++) {
        struct slice rest = {(const char *)records, make_records()};
        struct slice bytes = pack(rest.size);
        struct packing_summary summary;
        uint8_t *end = pack_records_plainly(&tables, &rest, SIZE_MAX, plainly_packed, &summary);
        assert_int_equal(end - plainly_packed, bytes.size);
        assert_memory_equal(plainly_packed, packed, bytes.size);
    }
}

static void every_processor_reads_garbled_bytes_alike(void **state)
{
    (void)state;
    static uint8_t plainly_unpacked[sizeof unpacked];
    for (int i = 0; i < 1000; i++) {
        size_t size = make_records();
        struct slice bytes = pack(size);
        packed[random_below(bytes.size + 1)] ^= (uint8_t)(1U << random_below(8));
        bool is_whole = unpack_records(bytes, unpacked, size);
        assert_int_equal(unpack_records_plainly(bytes, plainly_unpacked, size), is_whole);
        assert_memory_equal(plainly_unpacked, unpacked, is_whole ? size : 0);
    }
}

static void a_text_is_stored_once(void **state)
{
    (void)state;
    const char *const texts[] = {"java/lang/IllegalStateException", "/var/lib/orders/journal.0042",
                                 "connection reset by the other side"};
    size_t size = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        struct record_draft draft = {.id = 40, .ticks = i, .bytes = slice_of(texts[i % 3])};
        draft_write(&draft, records + size);
        size += draft_size(&draft);
    }
    assert_in_range(pack(size).size, 0, 8 * 1000);
}

static void any_flipped_bit_changes_the_checksum(void **state)
{
    (void)state;
    for (int i = 0; i < 500; i++) {
        struct slice bytes = {(const char *)records, 1 + make_records()};
        uint32_t checksum = block_checksum(bytes);
        records[random_below(bytes.size)] ^= (uint8_t)(1U << random_below(8));
        assert_int_not_equal(block_checksum(bytes), checksum);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(records_come_back_exactly),
                                       cmocka_unit_test(every_processor_packs_alike),
                                       cmocka_unit_test(every_processor_reads_garbled_bytes_alike),
                                       cmocka_unit_test(a_text_is_stored_once),
                                       cmocka_unit_test(any_flipped_bit_changes_the_checksum)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
