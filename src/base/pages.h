/* Zeroed private memory straight from the kernel, since malloc may be what is being traced. */
#ifndef TDFT_BASE_PAGES_H
#define TDFT_BASE_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

enum {
    SMALLEST_PAGE = 4096
};

/* Pages cost nothing until they are touched. Returns null on failure. */
static inline void *pages_allocate(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

#endif
