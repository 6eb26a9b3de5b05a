/* Changes mappings at random, and then prints the kernel's count of mapped bytes. */
#include "../programs/older_libc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGES = 256,
    MOST_PAGES = 24,
    FLAGS = MAP_PRIVATE | MAP_ANONYMOUS
};

static char *arena;
static size_t page;

static size_t below(size_t limit)
{
    return (size_t)lrand48() % limit;
}

static char *any_address(void)
{
    return arena + below(PAGES - MOST_PAGES) * page;
}

static size_t any_size(void)
{
    return below(MOST_PAGES * page) + 1;
}

static void change_something(void)
{
    char *address = any_address();
    size_t size = any_size();
    int protection = below(2) ? PROT_NONE : PROT_READ | PROT_WRITE;
    size_t choice = below(7);
    if (choice < 2)
        (void)mmap(address, size, protection, FLAGS | MAP_FIXED, -1, 0);
    else if (choice == 2)
        (void)mmap(address, size, protection, FLAGS | MAP_FIXED_NOREPLACE, -1, 0);
    else if (choice == 3)
        munmap(address + (below(8) == 0), size);
    else if (msync(address, size, MS_ASYNC) != 0)
        return; /* The calls below would stop half-way at a hole. */
    else if (choice == 4)
        mprotect(address, size, protection);
    else if (mprotect(address, size, PROT_READ | PROT_WRITE) == 0 && choice == 5)
        (void)mremap(address, size, size + below(3 * page), 0);
    else
        (void)mremap(address, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, any_address());
}

int main(int argc, char **argv)
{
    srand48(argc > 1 ? strtol(argv[1], NULL, 10) : 0);
    page = (size_t)getpagesize();
    FILE *maps = fopen("/proc/self/maps", "r");
    /* Far below where the kernel would put anything else. */
    arena = (char *)((uintptr_t)1 << 33);
    for (int i = 0; i < 400; i++)
        change_something();
    size_t mapped = 0;
    for (char line[8192]; maps && fgets(line, sizeof line, maps);) {
        char *rest;
        uintptr_t start = strtoul(line, &rest, 16);
        size_t size = strtoul(rest + 1, &rest, 16) - start;
        if (start - (uintptr_t)arena < 2 * page * PAGES) {
            mapped += size;
        }
    }
    printf("%zu\n", mapped);
}
