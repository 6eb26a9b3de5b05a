/*
 * Prints what the parser makes of a .tdf file, in the columns of the corpus's table and then
 * the template.
 */
#include "defs/tdf.h"
#include "gen/omr.h"
#include "gen/parameters.h"

static void print_tracepoint(const struct module *module, size_t id)
{
    const struct tdft_definition *definition = &module->definitions.items[id];
    const struct source_detail *detail = &module->details.items[id];
    struct parameters parameters;
    parameters_of(module, id, &parameters);
    printf("%s\t%zu\t%s\t%u\t%u\t%u\t", module->name, id, definition->name, definition->type,
           definition->level, definition->overhead);
    for (const char *c = *definition->groups ? definition->groups : "-"; *c; c++)
        putchar(*c == ',' ? '|' : *c);
    printf("\t%d\t%d\t%d\t%zu\t", detail->takes_thread, detail->has_test_macro,
           definition->obsolete, parameters.macro_count);
    struct sink spec = sink_growing();
    put_omr_spec(&spec, definition);
    for (size_t i = 0; i < sink_size(&spec); i++)
        printf("%02x", (uint8_t)spec.begin[i]);
    printf("%s\t%s\n", sink_size(&spec) ? "" : "-", definition->format);
    sink_free(&spec);
}

int main(int argc, char **argv)
{
    struct module *module =
        argc == 2 ? tdf_load(argv[1], &(struct diagnostics){.stream = stderr}) : NULL;
    if (!module)
        return 1;
    for (size_t id = 0; id < module->definitions.count; id++)
        print_tracepoint(module, id);
    module_destroy(module);
    return 0;
}
