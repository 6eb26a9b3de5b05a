#include "probes/stacks/own_pages.h"

#include "base/atomic.h"
#include "base/newer_linux.h"
#include "probes/common/interpose.h"

void *map_own_pages(size_t size)
{
    int error = errno;
    void *pages = real.mmap(NULL, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages != MAP_FAILED)
        real.madvise(pages, size, MADV_WIPEONFORK);
    errno = error;
    return pages == MAP_FAILED ? NULL : pages;
}

void unmap_own_pages(void *pages, size_t size)
{
    int error = errno;
    real.munmap(pages, size);
    errno = error;
}

void *own_pages_at(void **place, size_t size)
{
    void *earlier = LOAD_ACQUIRE(*place);
    void *pages = earlier ? NULL : map_own_pages(size);
    if (!pages)
        return earlier;
    if (COMPARE_EXCHANGE(*place, earlier, pages))
        return pages;
    unmap_own_pages(pages, size);
    return earlier;
}
