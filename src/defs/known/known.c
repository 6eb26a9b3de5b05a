#include "defs/known/known.h"

#include "defs/catalog.h"
#include "defs/known/table.h"

const struct known_tracepoint *const known_tables[] = {
    known_causes, known_collections, known_shared_cache, known_jvmti,
    known_port,   known_compiler,    known_methods,      NULL};

static struct module *module_for(module_list *modules, const char *name)
{
    struct module *module = (struct module *)catalog_find(modules, name);
    if (module)
        return module;
    module = module_create("");
    module->name = name;
    module->is_known = true;
    return *VECTOR_PUSH(*modules) = module;
}

static void add_tracepoint(module_list *modules, const struct known_tracepoint *known)
{
    struct module *module = module_for(modules, known->component);
    while (module->definitions.count <= known->id)
        *VECTOR_PUSH(module->definitions) = (struct tdft_definition){.name = "", .groups = ""};
    module->definitions.items[known->id] = (struct tdft_definition){
        .name = known->name,
        .format = known->format,
        .groups = "",
        .level = known->level,
        .overhead = 1,
        .type = known->type,
    };
}

void add_known_modules(module_list *modules)
{
    for (const struct known_tracepoint *const *table = known_tables; *table; table++) {
        for (const struct known_tracepoint *known = *table; known->component; known++)
            add_tracepoint(modules, known);
    }
}
