#include "jvm_agent/components.h"

#include "defs/dat.h"
#include "layout/format.h"
#include "layout/jvm_recording.h"

#include <limits.h>
#include <stdio.h>

enum {
    COMPONENT_LIMIT = 512,
    FEWEST_UNDEFINED = 256,
    ACTIVE_BYTES = RECORD_ID_COUNT
};

struct jvm_component *component_buckets[1 << COMPONENT_BUCKET_BITS];

/* Static, since the listener may not allocate. Pages that are never written cost nothing. */
static struct {
    size_t defined_count;
    size_t count;
    size_t active_used;
    struct jvm_component components[COMPONENT_LIMIT];
    unsigned char active[ACTIVE_BYTES];
    struct tdft_definition blanks[TRACEPOINT_LIMIT];
} stock;

/* The recorder points into these for as long as the process lives. */
static module_list dat_modules;

const struct tdft_definition *blank_definitions(void)
{
    return stock.blanks;
}

const struct tdft_module *defined_module(size_t index)
{
    return index < stock.defined_count ? &stock.components[index].module : NULL;
}

static struct jvm_component *make_component(const char *name,
                                            const struct tdft_definition *definitions, size_t count)
{
    size_t index = FETCH_ADD(stock.count, 1);
    size_t offset = FETCH_ADD(stock.active_used, count);
    if (index >= COMPONENT_LIMIT || offset + count > ACTIVE_BYTES)
        return NULL;
    struct jvm_component *component = &stock.components[index];
    slice_copy(component->name, sizeof component->name, slice_of(name));
    component->key = text_word(name);
    /* Until registration, this sends events to the general path. */
    unsigned char *active = memset(stock.active + offset, TDFT_TO_PLATFORM, count);
    /* A .dat file does not say which modules are auxiliary, and OpenJ9 has just this one. */
    bool is_auxiliary = strcmp(name, "j9trc_aux") == 0;
    component->module = (struct tdft_module){
        .active = active,
        .own_active = active,
        .name = component->name,
        .definitions = definitions,
        .count = (uint32_t)count,
        .overhead_limit = INT32_MAX,
        .flags = MODULE_OF_JVM | (is_auxiliary ? MODULE_AUXILIARY : 0),
    };
    return component;
}

/* Returns the one that has the tracepoint, which is another if a thread was quicker. */
static struct jvm_component *link_component(struct jvm_component *component, unsigned id)
{
    struct jvm_component **link = component_bucket(component->key);
    for (;;) {
        struct jvm_component *other = NULL;
        /* Pairs with the acquires in module_of_tracepoint. */
        if (COMPARE_EXCHANGE(*link, other, component))
            return component;
        if (component_has(other, component->key, component->name, id))
            return other;
        link = &other->next;
    }
}

struct tdft_module *add_undefined_module(const char *name, unsigned id)
{
    size_t count = FEWEST_UNDEFINED;
    while (count <= id + id / 4 && count < TRACEPOINT_LIMIT)
        count *= 2;
    struct jvm_component *component = make_component(name, stock.blanks, count);
    return component ? &link_component(component, id)->module : NULL;
}

static bool is_defined(const char *name)
{
    for (size_t i = 0; i < stock.defined_count; i++) {
        if (strcmp(stock.components[i].name, name) == 0)
            return true;
    }
    return false;
}

static void define_component(const struct module *module)
{
    /* The trace engine passes none of its own events on. */
    if (strcmp(module->name, "dg") == 0 || is_defined(module->name))
        return;
    struct jvm_component *component =
        make_component(module->name, module->definitions.items, module->definitions.count);
    if (!component)
        return;
    stock.defined_count++;
    link_component(component, 0);
    tdft_module_load(&component->module);
}

static void read_dat_file(void *path)
{
    struct sink text = sink_growing();
    if (read_definition_file(path, &text, &(struct diagnostics){0}))
        dat_parse_until_fault(path, sink_slice(&text), &dat_modules);
    sink_free(&text);
}

bool load_components(const char *folder)
{
    static const char *const files[] = {"J9TraceFormat.dat", "OMRTraceFormat.dat"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", folder, files[i]) < (int)sizeof path)
            try_with_memory(read_dat_file, path);
    }
    for (size_t i = 0; i < dat_modules.count; i++)
        define_component(dat_modules.items[i]);
    return stock.defined_count > 0;
}
