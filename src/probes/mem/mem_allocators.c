#include "probes/mem/mem_allocators.h"

#include "loader/loaded_object.h"
#include "loader/redirect.h"
#include "probes/common/withdrawal.h"
#include "probes/mem/allocating.h"

#include <sys/auxv.h>

/* A delete that is no allocator's own calls free, and is left alone. */
/* clang-format off */
#define EACH_ENTRY_POINT(X) \
    X(GIVES, mallocx) X(RESIZES, rallocx) X(EXPANDS, xallocx) X(FREES, dallocx) X(FREES, sdallocx) \
    X(GIVES, tc_malloc) X(GIVES, tc_malloc_skip_new_handler) X(GIVES, tc_valloc) \
    X(GIVES, tc_pvalloc) X(GIVES_ARRAY, tc_calloc) X(GIVES_ALIGNED, tc_memalign) \
    X(STORES, tc_posix_memalign) X(RESIZES, tc_realloc) X(FREES, tc_free) X(FREES, tc_cfree) \
    X(FREES, tc_free_sized) X(GIVES, tc_new) X(GIVES, tc_new_nothrow) X(GIVES, tc_new_aligned) \
    X(GIVES, tc_new_aligned_nothrow) X(GIVES, tc_newarray) X(GIVES, tc_newarray_nothrow) \
    X(GIVES, tc_newarray_aligned) X(GIVES, tc_newarray_aligned_nothrow) X(FREES, tc_delete) \
    X(FREES, tc_delete_sized) X(FREES, tc_delete_nothrow) X(FREES, tc_delete_aligned) \
    X(FREES, tc_delete_sized_aligned) X(FREES, tc_delete_aligned_nothrow) X(FREES, tc_deletearray) \
    X(FREES, tc_deletearray_sized) X(FREES, tc_deletearray_nothrow) \
    X(FREES, tc_deletearray_aligned) X(FREES, tc_deletearray_sized_aligned) \
    X(FREES, tc_deletearray_aligned_nothrow) \
    X(FREES, free_sized) X(FREES, free_aligned_sized) X(FREES, cfree) \
    X(FREES, _ZdlPv) X(FREES, _ZdlPvm) X(FREES, _ZdlPvRKSt9nothrow_t) \
    X(FREES, _ZdlPvSt11align_val_t) X(FREES, _ZdlPvmSt11align_val_t) \
    X(FREES, _ZdlPvSt11align_val_tRKSt9nothrow_t) \
    X(FREES, _ZdaPv) X(FREES, _ZdaPvm) X(FREES, _ZdaPvRKSt9nothrow_t) \
    X(FREES, _ZdaPvSt11align_val_t) X(FREES, _ZdaPvmSt11align_val_t) \
    X(FREES, _ZdaPvSt11align_val_tRKSt9nothrow_t)
/* clang-format on */

#define NUMBER(kind, name) number_of##name,

enum {
    EACH_ENTRY_POINT(NUMBER) ENTRY_POINT_COUNT
};

static struct redirection entry_points[ENTRY_POINT_COUNT];

/* Arguments that a function does not have are passed on unread, in registers. */
typedef void *giver(size_t first, size_t second, size_t third);
typedef int storer(void **place, size_t alignment, size_t size);
typedef void *resizer(void *block, size_t size, size_t flags);
typedef size_t expander(void *block, size_t size, size_t extra, int flags);
typedef void freer(void *block, size_t second, size_t third);

#define ORIGINAL(type, name) ((type *)entry_points[number_of##name].original)

#define GIVER(name, size)                                                                          \
    static void *wrap_##name(size_t first, size_t second, size_t third)                            \
    {                                                                                              \
        ALLOCATE(ORIGINAL(giver, name), (first, second, third), size);                             \
    }
#define GIVES(name) GIVER(name, first)
#define GIVES_ALIGNED(name) GIVER(name, second)
#define GIVES_ARRAY(name) GIVER(name, product(first, second))

#define STORES(name)                                                                               \
    static int wrap_##name(void **place, size_t alignment, size_t size)                            \
    {                                                                                              \
        ALLOCATE_INTO(ORIGINAL(storer, name), place, alignment, size);                             \
    }

#define RESIZES(name)                                                                              \
    static void *wrap_##name(void *block, size_t size, size_t flags)                               \
    {                                                                                              \
        RESIZE(ORIGINAL(resizer, name), (block, size, flags), block, size);                        \
    }

/* In place, to between `size` and `size + extra`. It gives the usable size, even if unchanged. */
#define EXPANDS(name)                                                                              \
    static size_t wrap_##name(void *block, size_t size, size_t extra, int flags)                   \
    {                                                                                              \
        size_t usable = ORIGINAL(expander, name)(block, size, extra, flags);                       \
        if (usable >= size) {                                                                      \
            block_facts facts = begin_resizing(block, size);                                       \
            end_resizing(block, facts, block, usable - size < extra ? usable : size + extra,       \
                         CALLER);                                                                  \
        }                                                                                          \
        return usable;                                                                             \
    }

#define FREES(name)                                                                                \
    static void wrap_##name(void *block, size_t second, size_t third)                              \
    {                                                                                              \
        RELEASE(ORIGINAL(freer, name), (block, second, third), block);                             \
    }

#define DEFINE(kind, name) kind(name)
EACH_ENTRY_POINT(DEFINE)

#define DESCRIBE(kind, function) {.name = #function, .wrapper = (void (*)(void))wrap_##function},
static struct redirection entry_points[ENTRY_POINT_COUNT] = {EACH_ENTRY_POINT(DESCRIBE)};

/* The object to which the loader binds the name, if that is a library with a heap. */
static const struct link_map *allocator_of(const char *name)
{
    const struct link_map *object = first_to_define(name);
    if (!object || object == first_object() || !find_function(object, "malloc"))
        return NULL;
    /* glibc keeps this one only for programs from before 2017, so most are spared the change. */
    return is_libc(object) && strcmp(name, "cfree") == 0 ? NULL : object;
}

static bool has_only_libcs_heap(void)
{
    for (size_t i = 0; i < ENTRY_POINT_COUNT; i++) {
        if (entry_points[i].home)
            return false;
    }
    const void *functions[] = {
        real.malloc,         real.calloc,        real.realloc,  real.reallocarray, real.free,
        real.posix_memalign, real.aligned_alloc, real.memalign, real.valloc,       real.pvalloc};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const struct link_map *home = object_at(functions[i]);
        if (is_provided(functions[i]) && (!home || !is_libc(home)))
            return false;
    }
    return true;
}

/* LeakSanitizer excuses the loader's blocks, and knows them by the direct caller of malloc. */
static void exempt_loader_if_leaks_are_checked(void)
{
    struct loaded_object loader;
    const struct link_map *allocator = object_at(real.malloc);
    if (allocator && find_function(allocator, "__lsan_do_leak_check") &&
        find_loaded_object(getauxval(AT_BASE), &loader))
        exempt_code = (struct code_range){loader.start, loader.end - loader.start};
}

__attribute__((constructor)) void wrap_allocators(void)
{
    static bool is_done;
    if (!probe_is_on(PROBE_MEM) || __atomic_exchange_n(&is_done, true, __ATOMIC_RELAXED))
        return;
    int error = errno;
    for (size_t i = 0; i < ENTRY_POINT_COUNT; i++)
        entry_points[i].home = allocator_of(entry_points[i].name);
    redirect(entry_points, ENTRY_POINT_COUNT);
    for (size_t i = 0; i < ENTRY_POINT_COUNT; i++) {
        if (entry_points[i].has_failed)
            Trc_Mem_bypassed(entry_points[i].name, entry_points[i].home->l_name);
    }
    /* The loader looks in the program before any preloaded library. */
    if (find_function(first_object(), "malloc"))
        Trc_Mem_bypassed("malloc", program_invocation_short_name);
    exempt_loader_if_leaks_are_checked();
    heap_is_plain = !LIBCS_ALLOCATOR_CALLS_ITSELF && has_only_libcs_heap();
    errno = error;
}
