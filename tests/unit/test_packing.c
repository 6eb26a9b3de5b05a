#include "layout/packing.h"
#include "unit.h"

static uint8_t records[BLOCK_DATA_LIMIT];
static uint8_t packed[2 * BLOCK_DATA_LIMIT];
static uint8_t unpacked[BLOCK_DATA_LIMIT + PACKING_SLACK];

static size_t make_records(void)
{
    size_t size = 0;
    for (unsigned count = random_below(200); count > 0; count--) {
        char payload[300];
        for (size_t i = 0; i < sizeof payload; i++)
            payload[i] = (char)(random_below(3) ? i : random_bits());
        struct record_draft draft = {
            .id = (uint16_t)(random_below(2) ? 32 + random_below(3) : random_bits()),
            .ticks = (uint32_t)random_number(),
            .bytes = {payload, random_below(random_below(2) ? 20 : sizeof payload)},
        };
        draft_write(&draft, records + size);
        size += draft_size(&draft);
    }
    return size;
}

static void records_come_back_exactly(void **state)
{
    (void)state;
    for (int i = 0; i < 500; i++) {
        size_t size = make_records();
        struct slice rest = {(const char *)records, size};
        struct packing_summary summary;
        size_t packed_size = (size_t)(pack_records(&rest, SIZE_MAX, packed, &summary) - packed);
        assert_int_equal(rest.size, 0);
        assert_true(packed_size <= packed_bound(size));
        assert_true(
            unpack_records((struct slice){(const char *)packed, packed_size}, unpacked, size));
        assert_memory_equal(unpacked, records, size);
        assert_true(
            size == 0 ||
            !unpack_records((struct slice){(const char *)packed, packed_size - 1}, unpacked, size));
    }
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
                                       cmocka_unit_test(any_flipped_bit_changes_the_checksum)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
