/* new, strdup and others that usually call malloc, though an allocator may bring its own. */
#include "base/slice.h"
#include "loader/symbols.h"
#include "probes/common/runtime_libraries.h"
#include "probes/mem/allocating.h"
#include "probes/mem/mem_allocators.h"

struct layer {
    const char *name;
    void *function; /* null until the rest is known */
    struct code_range code;
    bool is_allocators;
    bool is_plugins;
    bool is_usual; /* neither of those, and the probe is on */
};

static void describe(struct layer *layer, void *function)
{
    const struct link_map *home = object_at(function);
    const elf_symbol *symbol = home ? find_function(home, layer->name) : NULL;
    layer->code = (struct code_range){(uintptr_t)function, symbol ? symbol->st_size : 0};
    layer->is_allocators = home && !layer->is_plugins && replaces_malloc(home);
    /* Its delete must be seen from its first new on, which may come before our constructors. */
    if (layer->is_allocators)
        wrap_allocators();
    /* Pairs with the acquires in is_described and OPERATOR_NEW. */
    __atomic_store_n(&layer->function, function, __ATOMIC_RELEASE);
    __atomic_store_n(&layer->is_usual,
                     !layer->is_allocators && !layer->is_plugins && probe_is_on(PROBE_MEM),
                     __ATOMIC_RELEASE);
}

static bool is_described(const struct layer *layer)
{
    return __atomic_load_n(&layer->function, __ATOMIC_ACQUIRE) != NULL;
}

static bool is_allocators(struct layer *layer, void *function)
{
    if (!is_described(layer))
        describe(layer, function);
    return layer->is_allocators;
}

static void enter_layer(const struct layer *layer, const void *caller)
{
    under_way.layer_caller = true_caller(caller);
    under_way.layer = &layer->code;
}

static void *leave_layer(void *block)
{
    under_way.layer = NULL;
    return block;
}

/* `size` may use `result`, the copy: the text itself is the real function's to read. */
#define DUPLICATOR(type, function, parameters, arguments, size)                                    \
    EXPORTED type *function parameters /* NOLINT(bugprone-macro-parentheses): a declaration */     \
    {                                                                                              \
        static struct layer layer = {.name = #function};                                           \
        PASS_ON_UNLESS_RECORDED(real.function, arguments);                                         \
        if (!is_allocators(&layer, (void *)real.function)) {                                       \
            enter_layer(&layer, CALLER);                                                           \
            return leave_layer(real.function arguments);                                           \
        }                                                                                          \
        void *result;                                                                              \
        IN_ALLOCATOR(real.function, result = real.function arguments);                             \
        return result ? allocated(result, size, CALLER) : NULL;                                    \
    }

DUPLICATOR(char, strdup, (const char *text), (text), strlen(result) + 1)
DUPLICATOR(char, strndup, (const char *text, size_t most), (text, most), strlen(result) + 1)
DUPLICATOR(wchar_t, wcsdup, (const wchar_t *text), (text), (wcslen(result) + 1) * sizeof *text)
SAME_AS(strdup, __strdup);
SAME_AS(strndup, __strndup);

EXPORTED void *reallocarray(void *block, size_t count, size_t size)
{
    static struct layer layer = {.name = "reallocarray"};
    size_t bytes = product(count, size);
    /* An overflow fails before it gets to realloc. */
    if (probe_is_on(PROBE_MEM) && bytes != SIZE_MAX &&
        !is_allocators(&layer, (void *)real.reallocarray)) {
        enter_layer(&layer, CALLER);
        return leave_layer(real.reallocarray(block, count, size));
    }
    RESIZE(real.reallocarray, (block, count, size), block, bytes);
}

/* Each form of C++'s new has up to two more arguments: an alignment, a nothrow tag, or both. */
typedef void *operator_new(size_t size, uintptr_t second, uintptr_t third);

/* With dlsym only if need be, since before glibc 2.34 that leaves a block behind. */
static void *find_in_global_scope(const char *name)
{
    const struct link_map *last = last_lasting_object();
    for (const struct link_map *object = own_object(); object && object != last;) {
        object = object->l_next;
        const elf_symbol *symbol = object ? find_function(object, name) : NULL;
        if (symbol)
            return address_of(object, symbol);
    }
    return dlsym(RTLD_NEXT, name);
}

/* A plug-in's C++ library is not in the global scope, so it is looked for by name. */
static void find_operator(struct layer *layer, const void *caller)
{
    int error = errno;
    probe_is_on(PROBE_MEM);
    void *found = find_in_global_scope(layer->name);
    layer->is_plugins = !found;
    const struct link_map *plugin = object_at(caller);
    const char *homes[] = {"libstdc++.so.6", "libc++.so.1", plugin ? plugin->l_name : NULL};
    for (size_t i = 0; !found && i < COUNT_OF(homes) && homes[i]; i++) {
        void *library = real.dlopen(homes[i], RTLD_LAZY | RTLD_NOLOAD);
        found = library ? dlsym(library, layer->name) : NULL;
    }
    if (!found)
        abort();
    describe(layer, found);
    errno = error;
}

/* A plug-in that replaces new also replaces delete, and the two must stay a pair. */
static operator_new *operator_of_plugin(const struct layer *layer, const void *caller)
{
    THREAD_LOCAL struct noted_code ordinary;
    unsigned generation = __atomic_load_n(&code_generation, __ATOMIC_ACQUIRE);
    struct loaded_object plugin;
    if ((range_holds(&ordinary.range, caller) && ordinary.generation == generation) ||
        in_runtime_library(caller) || is_wrapper_code(caller) ||
        !find_loaded_object((uintptr_t)caller, &plugin))
        return (operator_new *)layer->function;
    const elf_symbol *own = find_function(plugin.map, layer->name);
    if (own)
        return (operator_new *)address_of(plugin.map, own);
    if (!find_function(plugin.map, "_Znwm"))
        ordinary = (struct noted_code){{plugin.start, plugin.end - plugin.start},
                                       .generation = generation};
    return (operator_new *)layer->function;
}

/* Apart, so that the usual way through new needs few registers. */
__attribute__((noinline)) static void *unusual_new(size_t size, uintptr_t second, uintptr_t third,
                                                   struct layer *layer, const void *caller)
{
    if (!is_described(layer))
        find_operator(layer, caller);
    operator_new *next =
        layer->is_plugins ? operator_of_plugin(layer, caller) : (operator_new *)layer->function;
    if (!probe_is_on(PROBE_MEM))
        return next(size, second, third);
    if (!layer->is_allocators) {
        enter_layer(layer, caller);
        return leave_layer(next(size, second, third));
    }
    KEEP_FRAME();
    under_way.allocator = (const void *)next;
    void *block = next(size, second, third);
    /* Not what it was before, which an earlier bad_alloc may have left behind. */
    under_way.allocator = NULL;
    return allocated(block, size, caller);
}

#define OPERATOR_NEW(name_in_c, symbol)                                                            \
    EXPORTED operator_new name_in_c __asm__(symbol);                                               \
    void *name_in_c(size_t size, uintptr_t second, uintptr_t third)                                \
    {                                                                                              \
        static struct layer layer = {.name = (symbol)};                                            \
        if (!__atomic_load_n(&layer.is_usual, __ATOMIC_ACQUIRE))                                   \
            return unusual_new(size, second, third, &layer, CALLER);                               \
        enter_layer(&layer, CALLER);                                                               \
        return leave_layer(((operator_new *)layer.function)(size, second, third));                 \
    }

OPERATOR_NEW(new_object, "_Znwm")
OPERATOR_NEW(new_array, "_Znam")
OPERATOR_NEW(new_object_or_null, "_ZnwmRKSt9nothrow_t")
OPERATOR_NEW(new_array_or_null, "_ZnamRKSt9nothrow_t")
OPERATOR_NEW(new_aligned_object, "_ZnwmSt11align_val_t")
OPERATOR_NEW(new_aligned_array, "_ZnamSt11align_val_t")
OPERATOR_NEW(new_aligned_object_or_null, "_ZnwmSt11align_val_tRKSt9nothrow_t")
OPERATOR_NEW(new_aligned_array_or_null, "_ZnamSt11align_val_tRKSt9nothrow_t")
