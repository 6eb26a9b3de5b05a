#include "gen/c_text.h"

void put_c_string(struct sink *out, struct slice text)
{
    sink_char(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        bool may_be_trigraph = c == '?' && i > 0 && text.data[i - 1] == '?';
        if (c == '"' || c == '\\' || may_be_trigraph)
            sink_printf(out, "\\%c", c);
        else if (c < ' ' || c > '~')
            sink_printf(out, "\\%03o", c);
        else
            sink_char(out, (char)c);
    }
    sink_char(out, '"');
}

void put_for_module(struct sink *out, const struct module *module, const char *text)
{
    for (; *text; text++) {
        if (*text != '@') {
            sink_char(out, *text);
        } else if (*++text == 'm') {
            sink_text(out, module->name);
        } else {
            for (const char *c = module->name; *c; c++)
                sink_char(out, ascii_upper(*c));
        }
    }
}

void put_type_checks(struct sink *out, const char *name, const struct parameters *parameters)
{
    size_t number = 0;
    for (size_t i = 0; i < parameters->count; i++) {
        const struct parameter *parameter = &parameters->items[i];
        if (parameter->constant != AMOUNT_NONE)
            continue;
        number++;
        sink_printf(out, "        TDFT_CHECK(%s, (P%zu), \"%s: argument %zu (%.*s)\"); \\\n",
                    parameter->check, number, name, number, SLICE_ARGS(parameter->conversion));
    }
}

static void put_macro_head(struct sink *out, const struct module *module, size_t id, size_t count)
{
    bool takes_thread = module->details.items[id].takes_thread;
    sink_printf(out, "#define %s(%s", module->definitions.items[id].name,
                takes_thread ? "thr" : "");
    for (size_t i = 0; i < count; i++)
        sink_printf(out, "%sP%zu", i > 0 || takes_thread ? ", " : "", i + 1);
    sink_char(out, ')');
}

void put_macros(struct sink *out, const struct module *module, const struct macro_style *style)
{
    struct sink is_active = sink_growing();
    put_for_module(&is_active, module, style->is_active);
    for (size_t id = 0; id < module->definitions.count; id++) {
        const struct tdft_definition *definition = &module->definitions.items[id];
        bool has_test_macro = module->details.items[id].has_test_macro;
        if (definition->obsolete)
            continue;
        struct parameters parameters;
        parameters_of(module, id, &parameters);
        sink_printf(out, "\n/* %s.%zu */\n#if UT_TRACE_OVERHEAD >= %u\n", module->name, id,
                    definition->overhead);
        if (has_test_macro) {
            sink_printf(out, "#define TrcEnabled_%s ", definition->name);
            sink_printf(out, sink_string(&is_active), id);
            sink_char(out, '\n');
        }
        put_macro_head(out, module, id, parameters.macro_count);
        sink_text(out, " \\\n    do { \\\n");
        style->put_body(out, module, id, &parameters, style->context);
        sink_text(out, "    } while (0)\n#else\n");
        if (has_test_macro)
            sink_printf(out, "#define TrcEnabled_%s 0\n", definition->name);
        put_macro_head(out, module, id, parameters.macro_count);
        sink_printf(out, "%s\n#endif\n", style->compiled_out);
    }
    sink_free(&is_active);
}
