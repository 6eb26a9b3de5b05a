#include "staging.h"

#include "reports/memory/heap_blocks.h"

enum {
    ADDRESS = 0x1000,
    SECOND = 1000 * 1000 * 1000
};

/* On one address. A size of 0 is a free. */
struct step {
    uint64_t thread;
    uint64_t size;
    int64_t time_ns;
};

static void expect(struct stage *stage, const struct step *steps, uint64_t bytes, uint64_t frees,
                   uint64_t unknown_frees)
{
    struct heap_blocks heap = {0};
    struct name *site = heap_site(&heap, slice_of("site"));
    for (const struct step *step = steps; step->thread; step++) {
        struct event event = staged_event(stage, step->thread, PLAIN, step->time_ns);
        if (step->size > 0)
            heap_allocate(&heap, &event, ADDRESS, (struct heap_block){site, step->size, NULL});
        else
            heap_free(&heap, &event, ADDRESS);
    }
    assert_int_equal(heap.bytes, bytes);
    assert_int_equal(heap.frees, frees);
    assert_int_equal(heap.unknown_frees, unknown_frees);
    heap_blocks_free(&heap);
}

#define STEPS(...) ((const struct step[]){__VA_ARGS__, {0}})

static void a_late_free_spares_the_next_block(void **state)
{
    expect(*state, STEPS({1, 10, 0}, {2, 20, 5}, {1, 0, 6}), 20, 1, 0);
    expect(*state, STEPS({1, 10, 0}, {2, 20, 5}, {2, 0, 6}, {1, 0, 7}, {2, 30, 8}), 30, 2, 0);
}

static void an_early_free_finds_its_block(void **state)
{
    expect(*state, STEPS({1, 0, 0}, {2, 20, 5}), 0, 1, 0);
}

static void missing_events_are_not_taken_for_swaps(void **state)
{
    expect(*state, STEPS({1, 10, 0}, {2, 20, 5}, {1, 0, SECOND}), 0, 1, 0);
    expect(*state, STEPS({1, 10, 0}, {1, 20, 5}, {1, 0, 6}), 0, 1, 0);
    expect(*state, STEPS({1, 0, 0}, {2, 20, SECOND}), 20, 0, 1);
    expect(*state, STEPS({1, 0, 0}, {1, 20, 5}), 20, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED_TEST(a_late_free_spares_the_next_block),
        STAGED_TEST(an_early_free_finds_its_block),
        STAGED_TEST(missing_events_are_not_taken_for_swaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
