/* Takes memory from one line, in the shape that argv[1] names, and prints the bytes that it holds.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    TICKS = 400,
    BLOCK = 1000,
    MAPPING = 1 << 16
};

static void *blocks[50000];
static size_t count;
static size_t size = BLOCK;
static const char *shape;

static int is(const char *name)
{
    return strcmp(shape, name) == 0;
}

__attribute__((noinline)) static void hold(size_t wanted)
{
    for (; count < wanted; count++) {
        if (size == MAPPING)
            blocks[count] = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        else
            blocks[count] = malloc(size);
    }
    while (count > wanted) {
        if (size == MAPPING)
            munmap(blocks[--count], size);
        else
            free(blocks[--count]);
    }
}

static size_t level_at(size_t tick, size_t base)
{
    static unsigned seed = 1;
    if (is("leak"))
        return base + tick;
    if (is("late"))
        return base + (tick > TICKS * 6 / 10 ? tick - TICKS * 6 / 10 : 0);
    if (is("rare"))
        return base + tick / 75;
    if (is("drained"))
        return tick == 0 ? base : base / 2 + tick;
    if (is("cache"))
        return base + (tick < TICKS / 2 ? tick : TICKS / 2);
    if (is("noise"))
        return base + (size_t)rand_r(&seed) % 40;
    if (is("batches"))
        return base + tick % 110 * 10;
    return base;
}

/* SHAPE heap|map BASE CHURN: the churn is blocks for each tick, which can wrap a ring. */
int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    shape = argv[1];
    size = strcmp(argv[2], "map") == 0 ? MAPPING : BLOCK;
    /* Volatile, so that the first tick is not made a call of its own. */
    for (volatile size_t tick = 0; tick < TICKS; tick++) {
        hold(level_at(tick, strtoul(argv[3], NULL, 10)));
        for (size_t i = strtoul(argv[4], NULL, 10); i > 0; i--)
            free(malloc(8));
        usleep(2000);
    }
    /* Not printf, whose buffer would come from the heap. */
    char line[32];
    return write(1, line, (size_t)snprintf(line, sizeof line, "%zu\n", count * size)) < 0;
}
