/* A library to preload, whose functions call each other by their public names. */
#include <malloc.h>
#include <string.h>

void *__libc_malloc(size_t size);
void __libc_free(void *block);

void *malloc(size_t size)
{
    return __libc_malloc(size);
}

void free(void *block)
{
    __libc_free(block);
}

void free_sized(void *block, size_t size)
{
    (void)size;
    __libc_free(block);
}

void *calloc(size_t count, size_t size)
{
    void *block = malloc(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *realloc(void *block, size_t size)
{
    void *moved = size > 0 ? malloc(size) : NULL;
    size_t old_size = malloc_usable_size(block);
    if (moved && block)
        memcpy(moved, block, old_size < size ? old_size : size);
    if (moved || size == 0)
        free(block);
    return moved;
}
