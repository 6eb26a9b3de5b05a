/* Heap memory for the tools. These never return null, so the runtime uses none of this. */
#ifndef TDFT_BASE_MEMORY_H
#define TDFT_BASE_MEMORY_H

#include "base/sink.h"

#include <stdlib.h>

/* Ends the process with a message, unless this thread is inside try_with_memory. */
_Noreturn void out_of_memory(void);
/*
 * For libraries, which must not end their host: false if `work` was cut short for want of memory.
 * What it had built is then fit only to be freed.
 */
bool try_with_memory(void (*work)(void *context), void *context);

void *allocate(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *reallocate(void *memory, size_t size) __attribute__((returns_nonnull));

char *duplicate(struct slice text) __attribute__((returns_nonnull)); /* with a NUL */

/* Many allocations that are freed together. A zeroed arena is empty. */
struct arena {
    struct arena_block *blocks;
    char *at;
    size_t left;
    size_t block_size; /* doubles, since most arenas stay small */
};

void *arena_allocate(struct arena *arena, size_t size); /* zeroed */
char *arena_copy(struct arena *arena, struct slice text);
void arena_free(struct arena *arena);

/* A growing array. A zeroed one is empty; free(vector.items) releases it. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Extends to at least `size` items; new ones are zeroed. */
#define VECTOR_EXTEND(vector, size)                                                                \
    ((vector).items = vector_extend((vector).items, &(vector).count, &(vector).capacity, (size),   \
                                    sizeof(*(vector).items)))

/* Adds a zeroed item and gives its address. */
#define VECTOR_PUSH(vector)                                                                        \
    (VECTOR_EXTEND(vector, (vector).count + 1), &(vector).items[(vector).count - 1])

/* The address of an item, which is added if need be. `index` is evaluated more than once. */
#define VECTOR_AT(vector, index)                                                                   \
    ((size_t)(index) < (vector).count ? (void)0                                                    \
                                      : (void)VECTOR_EXTEND(vector, (size_t)(index) + 1),          \
     &(vector).items[index])

/* Like VECTOR_PUSH, but without a call while there is room. */
#define VECTOR_APPEND(vector, item)                                                                \
    ((vector).count < (vector).capacity ? (void)(vector).count++                                   \
                                        : (void)VECTOR_EXTEND(vector, (vector).count + 1),         \
     (vector).items[(vector).count - 1] = (item))

#define VECTOR_SORT(vector, compare)                                                               \
    vector_sort((vector).items, (vector).count, sizeof(*(vector).items), compare)

/* For comparison functions: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void *vector_extend(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));
void vector_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *));

struct sink sink_growing(void);
void sink_free(struct sink *sink);

#endif
