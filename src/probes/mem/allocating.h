/*
 * What the wrappers of allocation share. One function often calls another through its public name,
 * and so through two wrappers, and the block must be recorded once. There are two cases:
 *
 * - An allocator, such as jemalloc, calls itself. The outer wrapper records.
 * - A layer, such as strdup or libstdc++'s new, calls malloc. The inner wrapper records, and puts
 *   the block down to the layer's caller.
 *
 * An inner call is known by where it comes from, and not by a count of depth. So a new_handler's
 * calls are recorded as its own, and an exception or a longjmp leaves nothing stuck.
 */
#ifndef TDFT_PROBES_MEM_ALLOCATING_H
#define TDFT_PROBES_MEM_ALLOCATING_H

#include "base/inlining.h"
#include "probes/common/interpose.h"
#include "probes/mem/live_blocks.h"
#include "probes/mem/mem_kept.h"
#include "probes/stacks/programs_frames.h"
#include "ut_probe_mem.h"

/* musl's calloc calls malloc by name, and its memalign aligned_alloc. */
#ifdef __GLIBC__
#define LIBCS_ALLOCATOR_CALLS_ITSELF false
#else
#define LIBCS_ALLOCATOR_CALLS_ITSELF true
#endif

struct calls_under_way {
    const void *allocator;          /* the function that an outer wrapper is calling */
    const struct code_range *layer; /* the code of one that is calling malloc ... */
    const void *layer_caller;       /* ... for this caller */
    const void *freed_block;
};

extern PER_THREAD struct calls_under_way under_way;

/* The probe is on and the only allocator is libc's, so no wrapper need look out for another. */
extern INTERNAL bool heap_is_plain;

/* Code whose blocks are not recorded, since the allocator must see who called it. */
extern INTERNAL struct code_range exempt_code;

bool is_allocator_code(const void *code);

static inline bool is_inner_call(const void *caller)
{
    return under_way.allocator && is_allocator_code(caller);
}

/* A function that ends in a jump passes on its wrapper's return address. */
static inline const void *true_caller(const void *caller)
{
    const struct code_range *layer = under_way.layer;
    return layer && (range_holds(layer, caller) || is_wrapper_code(caller)) ? under_way.layer_caller
                                                                            : caller;
}

/* What calloc was asked for, or SIZE_MAX if that is too much to say. */
static inline size_t product(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

void record_failure(size_t size, int error, const void *caller);

void record_allocation(void *block, size_t size, const void *caller);

ALWAYS_INLINE void *allocated(void *block, size_t size, const void *caller)
{
    if (block)
        record_allocation(block, size, caller);
    else if (size > 0)
        record_failure(size, errno, caller);
    return block;
}

ALWAYS_INLINE void record_free(void *block)
{
    Trc_Mem_freeing(block);
    count_free(block);
}

/* Before and after a call that may move or free `block`. The second takes what the first gave. */
block_facts begin_resizing(void *block, size_t size);
void *end_resizing(void *block, block_facts facts, void *moved, size_t size, const void *caller);

/* Sanitizers find who allocated a block through frame pointers, so this gives the wrapper one. */
#define KEEP_FRAME() __asm__ __volatile__("" : : "X"(__builtin_frame_address(0)))

/* Runs `statement`, which calls the allocator's `function`. */
#define IN_ALLOCATOR(function, statement)                                                          \
    do {                                                                                           \
        KEEP_FRAME();                                                                              \
        const void *outer = under_way.allocator;                                                   \
        under_way.allocator = (const void *)(function);                                            \
        statement;                                                                                 \
        under_way.allocator = outer;                                                               \
    } while (0)

/* The bodies of wrappers. One that records nothing jumps on, and leaves no frame in a stack. */

#define PASS_ON_UNLESS_RECORDED(function, arguments)                                               \
    if (!probe_is_on(PROBE_MEM) || is_inner_call(CALLER) || range_holds(&exempt_code, CALLER))     \
    return function arguments

#define ALLOCATE(function, arguments, size)                                                        \
    if (heap_is_plain)                                                                             \
        return allocated(function arguments, size, CALLER);                                        \
    PASS_ON_UNLESS_RECORDED(function, arguments);                                                  \
    void *result;                                                                                  \
    IN_ALLOCATOR(function, result = function arguments);                                           \
    return allocated(result, size, CALLER)

#define ALLOCATE_INTO(function, place, alignment, size)                                            \
    PASS_ON_UNLESS_RECORDED(function, (place, alignment, size));                                   \
    int error;                                                                                     \
    IN_ALLOCATOR(function, error = function(place, alignment, size));                              \
    if (error == 0)                                                                                \
        allocated(*(place), size, CALLER);                                                         \
    else                                                                                           \
        record_failure(size, error, CALLER);                                                       \
    return error

#define RESIZE(function, arguments, block, size)                                                   \
    if (heap_is_plain) {                                                                           \
        block_facts facts = begin_resizing(block, size);                                           \
        return end_resizing(block, facts, function arguments, size, CALLER);                       \
    }                                                                                              \
    PASS_ON_UNLESS_RECORDED(function, arguments);                                                  \
    void *result;                                                                                  \
    block_facts facts = begin_resizing(block, size);                                               \
    under_way.freed_block = (block);                                                               \
    IN_ALLOCATOR(function, result = function arguments);                                           \
    under_way.freed_block = NULL;                                                                  \
    return end_resizing(block, facts, result, size, CALLER)

#define RELEASE(function, arguments, block)                                                        \
    if (heap_is_plain && (block)) {                                                                \
        record_free(block);                                                                        \
        function arguments;                                                                        \
    } else if (!probe_is_on(PROBE_MEM) || !(block) || (block) == under_way.freed_block) {          \
        function arguments;                                                                        \
    } else {                                                                                       \
        record_free(block);                                                                        \
        under_way.freed_block = (block);                                                           \
        function arguments;                                                                        \
        under_way.freed_block = NULL;                                                              \
    }

#endif
