#include "unit.h"

#include "analysis/durations.h"

#include <math.h>

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static void percentiles_are_near_those_of_the_sorted_values(void **state)
{
    (void)state;
    for (int round = 0; round < 200; round++) {
        int64_t values[300];
        size_t count = 1 + random_below(COUNT_OF(values));
        struct durations durations = {0};
        for (size_t i = 0; i < count; i++) {
            values[i] = (int64_t)(random_bits() >> (1 + random_below(63)));
            durations_add(&durations, values[i]);
        }
        qsort(values, count, sizeof *values, by_value);
        assert_int_equal(durations.shortest, values[0]);
        assert_int_equal(durations.longest, values[count - 1]);
        for (size_t eighths = 1; eighths <= 8; eighths++) {
            size_t rank = (count * eighths + 7) / 8;
            double exact = (double)values[rank - 1];
            assert_true(fabs(durations_percentile(&durations, (double)eighths / 8) - exact) <=
                        0.016 * exact);
        }
        durations_free(&durations);
    }
}

static void none_has_no_percentile_and_none_is_negative(void **state)
{
    (void)state;
    struct durations durations = {0};
    assert_true(isnan(durations_percentile(&durations, 0.5)));
    durations_add(&durations, -5);
    assert_true(durations.total == 0 && durations_percentile(&durations, 0.5) == 0);
    durations_free(&durations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_near_those_of_the_sorted_values),
        cmocka_unit_test(none_has_no_percentile_and_none_is_negative),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
