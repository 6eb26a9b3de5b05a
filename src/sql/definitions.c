/* The table `definitions`. */
#include "sql/source.h"

static const struct column_type columns[] = {
    {"component", FIELD_TEXT}, {"id", FIELD_INTEGER},    {"name", FIELD_TEXT},
    {"type", FIELD_TEXT},      {"level", FIELD_INTEGER}, {"group_names", FIELD_TEXT},
    {"template", FIELD_TEXT},
};

struct definition_rows {
    known_modules modules;
    size_t module;
    size_t next_id;
};

static void add_module(known_modules *modules, const struct module *module)
{
    for (size_t i = 0; module && i < modules->count; i++) {
        if (strcmp(modules->items[i]->name, module->name) == 0)
            return;
    }
    if (module)
        *VECTOR_PUSH(*modules) = module;
}

void list_modules(struct trace *trace, known_modules *modules)
{
    /* Reading the first events makes a .trc file look for its definitions. */
    cursor_close(cursor_open(trace, NULL));
    bool needs_catalog = false;
    for (size_t i = 0; i < trace->model.processes.count; i++) {
        const struct process *process = trace->model.processes.items[i];
        needs_catalog |= !process->lists_modules;
        for (size_t j = 0; j < process->components.count; j++)
            add_module(modules, process->components.items[j]->module);
    }
    for (size_t i = 0; needs_catalog && i < trace->model.catalog.count; i++)
        add_module(modules, trace->model.catalog.items[i]);
}

static void *open_rows(struct trace *trace, const struct table_shape *shape, struct filter filter,
                       const struct hints *hints)
{
    (void)shape;
    (void)filter;
    (void)hints;
    struct definition_rows *rows = allocate(1, sizeof *rows);
    list_modules(trace, &rows->modules);
    return rows;
}

static bool next(void *context)
{
    struct definition_rows *rows = context;
    for (; rows->module < rows->modules.count; rows->module++, rows->next_id = 0) {
        const struct module *module = rows->modules.items[rows->module];
        while (rows->next_id < module->definitions.count) {
            if (module->definitions.items[rows->next_id++].format)
                return true;
        }
    }
    return false;
}

static struct field field(void *context, size_t column)
{
    const struct definition_rows *rows = context;
    const struct module *module = rows->modules.items[rows->module];
    const struct tdft_definition *definition = &module->definitions.items[rows->next_id - 1];
    const struct field fields[] = {text_field(module->name),
                                   integer_field((int64_t)rows->next_id - 1),
                                   text_field(definition->name),
                                   text_field(type_name(definition->type)),
                                   integer_field(definition->level),
                                   text_field(*definition->groups ? definition->groups : NULL),
                                   text_field(definition->format)};
    return fields[column];
}

static void close_rows(void *context)
{
    free(((struct definition_rows *)context)->modules.items);
    free(context);
}

static const struct source_type source = {open_rows, next, field, close_rows, NULL};
const struct fixed_table definitions_table = {"definitions", columns, COUNT_OF(columns), &source};
