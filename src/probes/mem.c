#include "probes/interpose.h"
#include "ut_probe_mem.h"

/* Set by a wrapper whose function calls malloc, so that the block is put down to its caller. */
THREAD_LOCAL const void *outer_caller;

static void *allocated(void *block, size_t size, const void *caller)
{
    caller = outer_caller ? outer_caller : caller;
    outer_caller = NULL;
    note_code(caller);
    if (block)
        Trc_Mem_allocated(block, size, caller);
    else if (size > 0)
        Trc_Mem_failed(size, errno, caller);
    return block;
}

#define ALLOCATOR(name, parameters, arguments, size)                                               \
    EXPORTED void *name parameters /* NOLINT(bugprone-macro-parentheses): a declaration */         \
    {                                                                                              \
        return probe_is_on(PROBE_MEM) ? allocated(real.name arguments, size, CALLER)               \
                                      : real.name arguments;                                       \
    }

ALLOCATOR(malloc, (size_t size), (size), size)
ALLOCATOR(calloc, (size_t count, size_t size), (count, size), (count * size))
ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(valloc, (size_t size), (size), size)
ALLOCATOR(pvalloc, (size_t size), (size), size)

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    bool is_on = probe_is_on(PROBE_MEM);
    int error = real.posix_memalign(block, alignment, size);
    if (is_on && error == 0)
        allocated(*block, size, CALLER);
    else if (is_on)
        Trc_Mem_failed(size, error, CALLER);
    return error;
}

EXPORTED void free(void *block)
{
    if (probe_is_on(PROBE_MEM) && block)
        Trc_Mem_freeing(block);
    real.free(block);
}

EXPORTED void *realloc(void *block, size_t size)
{
    if (!probe_is_on(PROBE_MEM))
        return real.realloc(block, size);
    if (!block)
        return allocated(real.realloc(block, size), size, CALLER);
    if (size == 0) {
        Trc_Mem_freeing(block);
        return allocated(real.realloc(block, size), size, CALLER);
    }
    Trc_Mem_reallocating(block);
    void *moved = real.realloc(block, size);
    note_code(CALLER);
    Trc_Mem_reallocated(moved, size, CALLER);
    return moved ? moved : allocated(NULL, size, CALLER);
}

static void *on_behalf(void *block)
{
    outer_caller = NULL;
    return block;
}

static void act_for(const void *caller)
{
    if (probe_is_on(PROBE_MEM) && !outer_caller)
        outer_caller = caller;
}

EXPORTED char *strdup(const char *text)
{
    act_for(CALLER);
    return on_behalf(real.strdup(text));
}

EXPORTED char *strndup(const char *text, size_t most)
{
    act_for(CALLER);
    return on_behalf(real.strndup(text, most));
}

/* Each form of C++'s new has up to two more arguments: an alignment, a nothrow tag, or both. */
typedef void *operator_new(size_t size, uintptr_t second, uintptr_t third);

/* A plug-in's C++ library is not in the global scope, so it is looked for by name. */
static operator_new *find_operator(const char *symbol, const void *caller)
{
    operator_new *found;
    *(void **)&found = dlsym(RTLD_NEXT, symbol);
    Dl_info plugin;
    const char *homes[] = {"libstdc++.so.6", "libc++.so.1",
                           !found && dladdr(caller, &plugin) ? plugin.dli_fname : NULL};
    for (size_t i = 0; !found && i < sizeof homes / sizeof *homes && homes[i]; i++) {
        void *library = real.dlopen(homes[i], RTLD_LAZY | RTLD_NOLOAD);
        *(void **)&found = library ? dlsym(library, symbol) : NULL;
    }
    if (!found)
        abort();
    return found;
}

/* delete needs no wrapper: it calls free. */
#define OPERATOR_NEW(name, symbol)                                                                 \
    EXPORTED operator_new name __asm__(symbol);                                                    \
    void *name(size_t size, uintptr_t second, uintptr_t third)                                     \
    {                                                                                              \
        static operator_new *known;                                                                \
        operator_new *next = __atomic_load_n(&known, __ATOMIC_RELAXED);                            \
        probe_is_on(PROBE_MEM);                                                                    \
        if (!next)                                                                                 \
            __atomic_store_n(&known, next = find_operator(symbol, CALLER), __ATOMIC_RELAXED);      \
        act_for(CALLER);                                                                           \
        return on_behalf(next(size, second, third));                                               \
    }

OPERATOR_NEW(new_object, "_Znwm")
OPERATOR_NEW(new_array, "_Znam")
OPERATOR_NEW(new_object_or_null, "_ZnwmRKSt9nothrow_t")
OPERATOR_NEW(new_array_or_null, "_ZnamRKSt9nothrow_t")
OPERATOR_NEW(new_aligned_object, "_ZnwmSt11align_val_t")
OPERATOR_NEW(new_aligned_array, "_ZnamSt11align_val_t")
