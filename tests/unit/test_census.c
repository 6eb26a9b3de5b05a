#include "staging.h"

#include "analysis/census.h"

static void feed(struct census *census, struct event event)
{
    census_feed(census, &event);
}

static void events_are_counted_by_thread_and_tracepoint(void **state)
{
    struct stage *stage = *state;
    struct census census = {0};
    for (uint32_t i = 0; i < 30; i++)
        feed(&census, staged_event(stage, 1 + i % 2, i % 3 ? PLAIN : DETAIL, 100 + i));
    assert_int_equal(census.total.events, 30);
    assert_int_equal(census.total.bytes, 30 * sizeof(struct record_header));
    assert_int_equal(tally_length_ns(&census.threads.items[1].tally), 28);
    assert_int_equal(census_events_of(&census, stage->component, PLAIN), 20);
    assert_int_equal(census_events_of(&census, stage->component, OUTER_EXIT), 0);
    assert_int_equal(census_events_of(&census, NULL, PLAIN), 0);
    census_free(&census);
}

static void losses_and_copies_are_not_events(void **state)
{
    struct stage *stage = *state;
    struct census census = {0};
    struct event loss = staged_event(stage, 1, LOSS, 10);
    feed(&census, loss);
    loss.lost.events = 7;
    feed(&census, loss);
    struct event copy = staged_event(stage, 1, PLAIN, 20);
    copy.is_reserved = true;
    census_feed_copy(&census, &copy);
    assert_int_equal(census.total.events, 0);
    assert_int_equal(census.lost_events, 7);
    assert_int_equal(census.gaps, 1);
    assert_int_equal(census_process(&census, stage->process)->reserved_since_ns, 20);
    assert_true(census.threads.items[0].is_in_loss);
    census_free(&census);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED_TEST(events_are_counted_by_thread_and_tracepoint),
        STAGED_TEST(losses_and_copies_are_not_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
