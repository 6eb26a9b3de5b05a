#include "unit.h"

#include "options/history.h"

static void assert_step(struct slice *rest, int64_t time_ns, const char *rules)
{
    struct history_step step;
    assert_true(history_next(rest, &step));
    assert_true(step.is_known);
    assert_int_equal(step.time_ns, time_ns);
    assert_true(slice_contains(step.rules, rules));
    assert_in_range(step.rules.size, strlen(rules), strlen(rules) + 1);
}

static void changes_come_back_in_order(void **state)
{
    (void)state;
    char history[HISTORY_SIZE] = "";
    history_add(history, slice_of("maximal=a\n"), 10, slice_of("none=a.1\n"));
    history_add(history, slice_of("not used again\n"), 20, slice_of("maximal=b\nnone=c\n"));
    struct slice rest = slice_of(history);
    assert_step(&rest, INT64_MIN, "maximal=a\n");
    assert_step(&rest, 10, "none=a.1\n");
    assert_step(&rest, 20, "maximal=b\nnone=c\n");
    assert_false(history_next(&rest, &(struct history_step){0}));
}

static struct slice random_rules(void)
{
    static char rules[2 * HISTORY_SIZE];
    size_t size = 2 + random_below((size_t)1 << random_below(15)) % (sizeof rules - 2);
    memset(rules, 'x', size);
    rules[size - 1] = '\n';
    return (struct slice){rules, size};
}

static void what_finds_no_room_is_marked_as_unknown(void **state)
{
    (void)state;
    for (int round = 0; round < 300; round++) {
        char history[HISTORY_SIZE] = "";
        for (int64_t change = 0; change < 600; change++)
            history_add(history, random_rules(), INT64_MAX - 600 + change, random_rules());
        assert_non_null(memchr(history, '\0', sizeof history));
        struct slice rest = slice_of(history);
        struct history_step step;
        assert_true(history_next(&rest, &step));
        for (int64_t change = 0; step.is_known; change++) {
            assert_true(history_next(&rest, &step));
            assert_int_equal(step.time_ns, INT64_MAX - 600 + change);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_come_back_in_order),
        cmocka_unit_test(what_finds_no_room_is_marked_as_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
