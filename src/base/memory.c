#include "base/memory.h"

#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FIRST_BLOCK_SIZE = 512,
    LARGEST_BLOCK_SIZE = 32 * 1024,
    ARENA_ALIGNMENT = 8
};

struct arena_block {
    struct arena_block *next;
};

static _Thread_local jmp_buf *way_out;

_Noreturn void out_of_memory(void)
{
    if (way_out)
        longjmp(*way_out, 1);
    /* A second thread must not end the process while the first is tidying up. */
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_ending))
        pause();
    fputs("tdftrace: out of memory\n", stderr);
    exit(1);
}

bool try_with_memory(void (*work)(void *context), void *context)
{
    jmp_buf here;
    jmp_buf *outer = way_out;
    if (setjmp(here) != 0) {
        way_out = outer;
        return false;
    }
    way_out = &here;
    work(context);
    way_out = outer;
    return true;
}

static void *checked(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *memory, size_t size)
{
    return checked(realloc(memory, size ? size : 1));
}

char *duplicate(struct slice text)
{
    char *copy = allocate(text.size + 1, 1);
    slice_copy(copy, text.size + 1, text);
    return copy;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (size >= arena->left) {
        size_t usual = arena->block_size ? arena->block_size : FIRST_BLOCK_SIZE;
        size_t room = size > usual ? size : usual;
        struct arena_block *block = allocate(1, sizeof *block + room);
        block->next = arena->blocks;
        *arena = (struct arena){block, (char *)(block + 1), room,
                                usual < LARGEST_BLOCK_SIZE ? 2 * usual : usual};
    }
    void *memory = arena->at;
    arena->at += size;
    arena->left -= size;
    return memory;
}

char *arena_copy(struct arena *arena, struct slice text)
{
    char *copy = arena_allocate(arena, text.size + 1);
    slice_copy(copy, text.size + 1, text);
    return copy;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (struct arena){0};
}

void *vector_extend(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted > *capacity || !items) {
        size_t larger = wanted + *capacity / 2;
        items = reallocate(items, larger * item_size);
        *capacity = larger;
    }
    if (wanted > *count) {
        memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
        *count = wanted;
    }
    return items;
}

void vector_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

static void grow(struct sink *sink, size_t extra)
{
    size_t size = sink_size(sink);
    size_t capacity = 2 * size + extra;
    sink->begin = reallocate(sink->begin, capacity + SINK_RESERVE_LIMIT);
    sink->at = sink->begin + size;
    sink->end = sink->begin + capacity;
}

struct sink sink_growing(void)
{
    const size_t initial_size = 256;
    struct sink sink = sink_over(allocate(1, initial_size), initial_size);
    sink.grow = grow;
    return sink;
}

void sink_free(struct sink *sink)
{
    free(sink->begin);
    *sink = (struct sink){0};
}
