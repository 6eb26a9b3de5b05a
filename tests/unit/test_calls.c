#include "staging.h"

#include "analysis/calls.h"

struct step {
    uint64_t thread;
    uint32_t id;
    int64_t time_ns;
};

static void describe(void *text, const struct call *call, const struct event *exit)
{
    if (exit)
        sink_printf(text, "%s %jd self %.0f;", call->name, (intmax_t)call_duration_ns(call, exit),
                    call_self_ns(call, exit));
    else
        sink_printf(text, "%s unfinished;", call->name);
}

/* The steps end with a thread of 0. Wall time runs backwards, which must not matter. */
static void assert_calls(struct stage *stage, const struct step *steps, const char *expected)
{
    struct sink text = sink_growing();
    struct calls *calls = calls_create((struct call_observer){&text, NULL, describe});
    for (; steps->thread; steps++) {
        struct event event = staged_event(stage, steps->thread, steps->id, steps->time_ns);
        event.time_ns = -steps->time_ns;
        calls_feed(calls, &event);
    }
    calls_unwind(calls);
    assert_string_equal(sink_string(&text), expected);
    calls_destroy(calls);
    sink_free(&text);
}

static void calls_nest_on_their_own_thread(void **state)
{
    const struct step steps[] = {{1, OUTER_ENTRY, 0}, {1, INNER_ENTRY, 10}, {2, INNER_EXIT, 20},
                                 {1, INNER_EXIT, 40}, {1, OUTER_EXIT, 100}, {0}};
    assert_calls(*state, steps, "Trc_M_inner 30 self 30;Trc_M_outer 100 self 70;");
}

static void an_outer_exit_ends_the_calls_within(void **state)
{
    const struct step steps[] = {
        {1, OUTER_ENTRY, 0}, {1, INNER_ENTRY, 10}, {1, OUTER_EXIT, 100}, {0}};
    assert_calls(*state, steps, "Trc_M_inner unfinished;Trc_M_outer 100 self 100;");
}

static void no_call_spans_a_loss(void **state)
{
    const struct step steps[] = {{1, OUTER_ENTRY, 0}, {2, INNER_ENTRY, 0}, {1, LOSS, 10},
                                 {1, OUTER_EXIT, 20}, {2, INNER_EXIT, 30}, {0}};
    assert_calls(*state, steps, "Trc_M_outer unfinished;Trc_M_inner 30 self 30;");
}

static void entries_without_exits_do_not_pile_up(void **state)
{
    struct calls *calls = calls_create((struct call_observer){0});
    struct event entry = staged_event(*state, 1, INNER_ENTRY, 0);
    for (int i = 0; i < OPEN_CALL_LIMIT; i++)
        calls_feed(calls, &entry);
    assert_null(calls_depth_warning(calls));
    calls_feed(calls, &entry);
    assert_non_null(calls_depth_warning(calls));
    size_t count;
    calls_still_open(calls, event_thread(&entry), &count);
    assert_int_equal(count, OPEN_CALL_LIMIT / 2 + 1);
    const id_list *exits = calls_exits_of(calls, entry.tracepoint);
    assert_int_equal(exits->count, 1);
    assert_int_equal(exits->items[0], INNER_EXIT);
    calls_destroy(calls);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED_TEST(calls_nest_on_their_own_thread),
        STAGED_TEST(an_outer_exit_ends_the_calls_within),
        STAGED_TEST(no_call_spans_a_loss),
        STAGED_TEST(entries_without_exits_do_not_pile_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
