/* The malloc family, under the names that libc exports. */
#include "probes/mem/allocating.h"

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier): declarations, of libc's */
#define ALLOCATOR(name, parameters, arguments, size)                                               \
    EXPORTED void *name parameters                                                                 \
    {                                                                                              \
        ALLOCATE(real.name, arguments, size);                                                      \
    }

ALLOCATOR(malloc, (size_t size), (size), size)
ALLOCATOR(calloc, (size_t count, size_t size), (count, size), product(count, size))
ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(valloc, (size_t size), (size), size)
ALLOCATOR(pvalloc, (size_t size), (size), size)
ALLOCATOR(__libc_malloc, (size_t size), (size), size)
ALLOCATOR(__libc_calloc, (size_t count, size_t size), (count, size), product(count, size))
ALLOCATOR(__libc_memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(__libc_valloc, (size_t size), (size), size)
ALLOCATOR(__libc_pvalloc, (size_t size), (size), size)

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    ALLOCATE_INTO(real.posix_memalign, block, alignment, size);
}

EXPORTED void *realloc(void *block, size_t size)
{
    RESIZE(real.realloc, (block, size), block, size);
}

EXPORTED void *__libc_realloc(void *block, size_t size)
{
    RESIZE(real.__libc_realloc, (block, size), block, size);
}

EXPORTED void free(void *block)
{
    RELEASE(real.free, (block), block);
}

EXPORTED void __libc_free(void *block)
{
    RELEASE(real.__libc_free, (block), block);
}
/* NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier) */
