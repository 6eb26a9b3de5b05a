/* The renderer and the calendar against libc. */
#include "base/calendar.h"
#include "base/memory.h"
#include "template/render.h"
#include "unit.h"

#include <stdio.h>

static void put_random_conversion(struct sink *format, const char *length, const char *letters)
{
    sink_char(format, '%');
    for (const char *flag = "-+ #0"; *flag; flag++) {
        if (random_below(4) == 0)
            sink_char(format, *flag);
    }
    if (random_below(2))
        sink_unsigned(format, 1 + random_below(25));
    if (random_below(2))
        sink_printf(format, ".%u", random_below(25));
    sink_printf(format, "%s%c", length, letters[random_below(strlen(letters))]);
}

static void assert_renders(const char *format, union tdft_argument argument, const char *expected)
{
    struct sink out = sink_growing();
    render_arguments(&out, slice_of(format), &argument, NULL, 1024);
    if (strcmp(sink_string(&out), expected) != 0)
        fail_msg("%s gave '%s', not '%s'", format, out.begin, expected);
    sink_free(&out);
}

static void integers_and_reals_match_printf(void **state)
{
    (void)state;
    static const char *const lengths[] = {"hh", "h", "", "l", "ll", "z", "j", "t"};
    struct sink format = sink_growing();
    char expected[512];
    for (int i = 0; i < 100000; i++) {
        size_t length = random_below(COUNT_OF(lengths));
        uint64_t value = random_below(10) ? random_number() : 0;
        sink_rewind(&format, 0);
        put_random_conversion(&format, lengths[length], "diuoxX");
        if (length < 3)
            snprintf(expected, sizeof expected, sink_string(&format), (unsigned)value);
        else
            snprintf(expected, sizeof expected, sink_string(&format), value);
        assert_renders(format.begin, (union tdft_argument){.integer = value}, expected);

        double real = (double)(int64_t)random_number() / (double)(1 + random_below(1000000));
        sink_rewind(&format, 0);
        put_random_conversion(&format, "", "feEgGa");
        snprintf(expected, sizeof expected, sink_string(&format), real);
        assert_renders(format.begin, (union tdft_argument){.real = real}, expected);
    }
    sink_free(&format);
}

static void dates_match_gmtime(void **state)
{
    (void)state;
    for (int i = 0; i < 20000; i++) {
        time_t seconds = (time_t)(random_bits() % (INT64_MAX / NS_PER_SECOND));
        struct tm fields;
        char expected[32];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &fields));
        char buffer[2 * SINK_RESERVE_LIMIT];
        struct sink out = sink_over(buffer, sizeof buffer);
        put_date_and_time(&out, seconds);
        assert_string_equal(sink_string(&out), expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(integers_and_reals_match_printf),
                                       cmocka_unit_test(dates_match_gmtime)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
