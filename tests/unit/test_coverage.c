#include "staging.h"

#include "analysis/coverage.h"

static const struct census no_events;

static struct period since(int64_t from_ns)
{
    return (struct period){from_ns, INT64_MAX};
}

/* A thread of 0 stands for all. */
static unsigned doubts_of(struct stage *stage, struct coverage coverage, size_t id, uint64_t thread,
                          struct period period)
{
    coverage.model = &stage->model;
    coverage.census = coverage.census ? coverage.census : &no_events;
    struct question question = {
        stage->process, "m",  id, thread ? find_thread(stage->process, thread) : NULL,
        period,         false};
    return coverage_of(&coverage, &question);
}

static unsigned doubts_during(struct stage *stage, size_t id, struct period period)
{
    return doubts_of(stage, (struct coverage){0}, id, 0, period);
}

static void the_options_say_what_was_on(void **state)
{
    struct stage *stage = *state;
    assert_int_equal(doubts_during(stage, PLAIN, ALL_TIME), 0);
    assert_int_equal(doubts_during(stage, DETAIL, ALL_TIME), DOUBT_OFF);
    stage->process->options = "minimal=m.4\nmaximal=m{group}\n";
    assert_int_equal(doubts_during(stage, PLAIN, ALL_TIME), DOUBT_NO_ARGUMENTS);
    assert_int_equal(doubts_during(stage, DETAIL, ALL_TIME), DOUBT_PROBABLY_OFF);
}

static void an_event_overrules_the_options(void **state)
{
    struct census census = {0};
    struct event event = staged_event(*state, 1, DETAIL, 0);
    census_feed(&census, &event);
    assert_int_equal(doubts_of(*state, (struct coverage){.census = &census}, DETAIL, 0, ALL_TIME),
                     DOUBT_SWITCHED);
    census_free(&census);
}

static void the_history_says_when(void **state)
{
    struct stage *stage = *state;
    static const uint8_t active[STAGED_COUNT];
    stage->component->active = active;
    stage->component->stored = (struct module_record){.count = STAGED_COUNT, .overhead_limit = 1};
    stage->process->history = "\nmaximal=m\n@100\nnone=m.4\n\n@200\nmaximal=m.4\n\n@300\n?\n";
    process_set_clock(stage->process, slice_of("boot"), 1000);
    assert_int_equal(doubts_during(stage, PLAIN, (struct period){0, 1099}), 0);
    assert_int_equal(doubts_during(stage, PLAIN, (struct period){0, 1100}), DOUBT_SWITCHED);
    assert_int_equal(doubts_during(stage, PLAIN, (struct period){1100, 1199}), DOUBT_OFF);
    assert_int_equal(doubts_during(stage, PLAIN, (struct period){1200, 1299}), 0);
    assert_int_equal(doubts_during(stage, DETAIL, (struct period){0, 1299}), 0);
    assert_int_equal(doubts_during(stage, DETAIL, since(1400)), DOUBT_SWITCHED);
}

static void each_thread_has_its_own_window(void **state)
{
    struct stage *stage = *state;
    const struct event events[] = {staged_event(stage, 1, PLAIN, 100),
                                   staged_event(stage, 2, LOSS, 150),
                                   staged_event(stage, 2, PLAIN, 200)};
    struct census census = {0};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        census_feed(&census, &events[i]);
    find_thread(stage->process, 1)->lacks_old_events = true;
    struct coverage coverage = {.census = &census};
    assert_int_equal(doubts_of(stage, coverage, PLAIN, 1, since(99)), DOUBT_OVERWRITTEN);
    assert_int_equal(doubts_of(stage, coverage, PLAIN, 1, since(100)), 0);
    assert_int_equal(doubts_of(stage, coverage, PLAIN, 2, since(99)), DOUBT_LOST);
    assert_int_equal(doubts_of(stage, coverage, PLAIN, 0, since(99)),
                     DOUBT_OVERWRITTEN | DOUBT_LOST);
    assert_int_equal(doubts_of(stage, coverage, PLAIN, 0, since(200)), 0);

    struct event of_no_thread = staged_event(stage, 0, LOSS, 300);
    census_feed(&census, &of_no_thread);
    assert_int_equal(doubts_of(stage, coverage, PLAIN, 1, since(200)), DOUBT_LOST);
    census_free(&census);
}

static void what_the_file_omits_is_doubted(void **state)
{
    struct stage *stage = *state;
    stage->process->omissions = OMITS_THREADS | OMITS_LAST_EVENTS;
    assert_int_equal(doubts_during(stage, PLAIN, ALL_TIME), DOUBT_OVERWRITTEN | DOUBT_ENDS_EARLY);
    assert_int_equal(doubts_of(stage, (struct coverage){0}, PLAIN, 1, ALL_TIME), DOUBT_ENDS_EARLY);
    assert_int_equal(doubts_during(stage, DETAIL, ALL_TIME), DOUBT_OFF);
}

static void what_the_filter_leaves_out_is_doubted(void **state)
{
    struct coverage selected = {.filter = &(struct filter){.selection = "m.0"}};
    struct coverage of_a_thread = {.filter = &(struct filter){.threads = "1"}};
    struct coverage tail = {.filter = &(struct filter){.has_tail = true}};
    assert_int_equal(doubts_of(*state, selected, PLAIN, 0, ALL_TIME), DOUBT_UNSELECTED);
    assert_int_equal(doubts_of(*state, of_a_thread, PLAIN, 0, since(0)), DOUBT_NARROWED);
    assert_int_equal(doubts_of(*state, of_a_thread, PLAIN, 1, ALL_TIME), 0);
    assert_int_equal(doubts_of(*state, tail, PLAIN, 0, ALL_TIME), DOUBT_NARROWED);
    assert_int_equal(doubts_of(*state, tail, PLAIN, 0, since(0)), 0);
}

static void every_doubt_has_words(void **state)
{
    (void)state;
    for (unsigned doubt = 1; doubt <= DOUBT_NO_ARGUMENTS; doubt *= 2) {
        struct sink text = sink_growing();
        put_doubts(&text, doubt);
        assert_true(sink_size(&text) > 0);
        sink_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED_TEST(the_options_say_what_was_on),
        STAGED_TEST(an_event_overrules_the_options),
        STAGED_TEST(the_history_says_when),
        STAGED_TEST(each_thread_has_its_own_window),
        STAGED_TEST(what_the_file_omits_is_doubted),
        STAGED_TEST(what_the_filter_leaves_out_is_doubted),
        cmocka_unit_test(every_doubt_has_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
