/* The least that any recorder must do: read the clock and store 24 bytes. */
#include "cases.h"

#include <tdftrace/generated.h>
#include <time.h>

enum {
    SLOTS = (8 << 20) / 24
};

static volatile uint64_t ring[SLOTS][3];
static size_t next;

static inline void store(uint64_t time, const void *pointer, int number)
{
    ring[next][0] = time;
    ring[next][1] = (uintptr_t)pointer;
    ring[next][2] = (uint64_t)number;
    next = next + 1 == SLOTS ? 0 : next + 1;
}

__attribute__((noinline)) static void store_by_counter(const void *pointer, int number)
{
    store(tdft_counter(), pointer, number);
}

__attribute__((noinline)) static void store_by_monotonic_clock(const void *pointer, int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    store((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec, pointer, number);
}

static void by_counter(int first, int count)
{
    FOR_EACH_SET(first, count, store_by_counter(a->pointer, a->number))
}

static void by_monotonic_clock(int first, int count)
{
    FOR_EACH_SET(first, count, store_by_monotonic_clock(a->pointer, a->number))
}

__attribute__((constructor)) static void add_cases(void)
{
    add_case("floor", by_counter, NULL);
    add_case("floor, monotonic", by_monotonic_clock, NULL);
}
