/* The least that any recorder must do: read the counter and store 24 bytes. */
#include "cases.h"

#include <tdftrace/generated.h>

enum {
    SLOTS = (8 << 20) / 24
};

static volatile uint64_t ring[SLOTS][3];
static size_t next;

__attribute__((noinline)) static void store(const void *pointer, int number)
{
    ring[next][0] = tdft_counter();
    ring[next][1] = (uintptr_t)pointer;
    ring[next][2] = (uint64_t)number;
    next = next + 1 == SLOTS ? 0 : next + 1;
}

static void fire(int count)
{
    for (int i = 0; i < count; i++)
        store(pointer_for(i), i);
}

__attribute__((constructor)) static void add_cases(void)
{
    add_case("floor", fire, NULL);
}
