#include "staging.h"

#include "analysis/census.h"

#define HOUR_NS (3600 * NS_PER_SECOND)

struct sighting {
    uint64_t thread;
    int64_t steady_ms;
    int64_t offset_ns;
};

/* Both lists end with a zero. */
static void assert_steps(struct stage *stage, const struct sighting *sightings,
                         const int64_t *expected)
{
    struct census census = {0};
    process_set_clock(stage->process, slice_of("boot"), 0);
    for (; sightings->thread; sightings++) {
        struct event event =
            staged_event(stage, sightings->thread, PLAIN, sightings->steady_ms * NS_PER_MS);
        event.time_ns += sightings->offset_ns;
        census_feed(&census, &event);
    }
    for (size_t i = 0; i < census.steps.found.count; i++)
        assert_int_equal(census.steps.found.items[i].by_ns, *expected++);
    assert_int_equal(*expected, 0);
    census_free(&census);
}

static void an_error_of_measurement_is_no_step(void **state)
{
    const struct sighting sightings[] = {{1, 0, 0}, {2, 1, 40000}, {3, 2, -40000}, {0}};
    assert_steps(*state, sightings, (const int64_t[]){0});
}

static void a_step_before_the_first_event_counts(void **state)
{
    const struct sighting sightings[] = {{1, 0, -HOUR_NS}, {0}};
    assert_steps(*state, sightings, (const int64_t[]){-HOUR_NS, 0});
}

static void a_thread_that_notices_late_makes_no_further_steps(void **state)
{
    const struct sighting sightings[] = {
        {1, 0, 0}, {1, 100, HOUR_NS}, {2, 200, 0}, {2, 500, HOUR_NS}, {0}};
    assert_steps(*state, sightings, (const int64_t[]){HOUR_NS, 0});
}

static void a_step_that_is_undone_makes_two(void **state)
{
    const int64_t both[] = {HOUR_NS, -HOUR_NS, 0};
    const struct sighting soon[] = {{1, 0, 0}, {1, 100, HOUR_NS}, {1, 700, 0}, {0}};
    assert_steps(*state, soon, both);
    const struct sighting by_another[] = {{1, 0, 0}, {1, 100, HOUR_NS}, {2, 9000, 0}, {0}};
    assert_steps(*state, by_another, both);
}

static void a_thread_that_slept_through_a_step_shows_its_undoing(void **state)
{
    const struct sighting sightings[] = {
        {2, 0, 0}, {1, 100, HOUR_NS}, {2, 200, 0}, {2, 9000, 0}, {0}};
    assert_steps(*state, sightings, (const int64_t[]){HOUR_NS, -HOUR_NS, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED_TEST(an_error_of_measurement_is_no_step),
        STAGED_TEST(a_step_before_the_first_event_counts),
        STAGED_TEST(a_thread_that_notices_late_makes_no_further_steps),
        STAGED_TEST(a_step_that_is_undone_makes_two),
        STAGED_TEST(a_thread_that_slept_through_a_step_shows_its_undoing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
