/* Built with -finstrument-functions. Whoever runs it supplies the hooks, or else libc does. */
#include "cases.h"

#define PLAIN __attribute__((no_instrument_function))

static volatile int sink;

__attribute__((noinline)) PLAIN static void plain(int number)
{
    sink = number;
}

__attribute__((noinline)) static void chosen(int number)
{
    sink = number;
}

__attribute__((noinline)) static void other(int number)
{
    sink = number;
}

PLAIN static void call_plain(int first, int count)
{
    FOR_EACH_SET(first, count, plain(a->number))
}

/* These two are traced too, so that the calls have a caller, as most do. */
static void around_chosen(int first, int count)
{
    FOR_EACH_SET(first, count, chosen(a->number))
}

static void around_other(int first, int count)
{
    FOR_EACH_SET(first, count, other(a->number))
}

__attribute__((constructor)) PLAIN static void add_cases(void)
{
    add_case("plain", call_plain, NULL);
    add_case("chosen", around_chosen, NULL);
    add_case("other", around_other, NULL);
}
