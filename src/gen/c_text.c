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

static bool takes_commas(const struct parameters *parameters, size_t number)
{
    return parameters->last_takes_commas && number == parameters->macro_count;
}

void put_argument(struct sink *out, const struct parameters *parameters, size_t number)
{
    if (takes_commas(parameters, number))
        sink_text(out, "(__VA_ARGS__)");
    else
        sink_printf(out, "(P%zu)", number);
}

void put_type_checks(struct sink *out, const char *name, const struct parameters *parameters)
{
    size_t number = 0;
    for (size_t i = 0; i < parameters->count; i++) {
        const struct parameter *parameter = &parameters->items[i];
        if (parameter->constant != AMOUNT_NONE)
            continue;
        number++;
        if (takes_commas(parameters, number))
            sink_text(out, "        TDFT_ONE_ARGUMENT(__VA_ARGS__); \\\n");
        sink_printf(out, "        TDFT_CHECK(%s, ", parameter->check);
        put_argument(out, parameters, number);
        sink_printf(out, ", \"%s: argument %zu (%.*s)\"); \\\n", name, number,
                    SLICE_ARGS(parameter->conversion));
    }
}

void put_macro_parameters(struct sink *out, bool takes_thread, const struct parameters *parameters,
                          const char *rest)
{
    sink_text(out, takes_thread ? "thr" : "");
    for (size_t number = 1; number <= parameters->macro_count; number++) {
        sink_text(out, number > 1 || takes_thread ? ", " : "");
        if (takes_commas(parameters, number))
            sink_text(out, rest);
        else
            sink_printf(out, "P%zu", number);
    }
}

static void put_macro_head(struct sink *out, const struct module *module, size_t id,
                           const struct parameters *parameters)
{
    sink_printf(out, "#define %s(", module->definitions.items[id].name);
    put_macro_parameters(out, module->details.items[id].takes_thread, parameters, "...");
    sink_char(out, ')');
}

static void allow_cxx_strings(struct parameters *parameters)
{
    for (size_t i = 0; i < parameters->count; i++) {
        if (parameters->items[i].letter == 's') {
            parameters->items[i].check = "STRING";
            parameters->items[i].cast = "TDFT_TEXT_OF";
        }
    }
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
        parameters.last_takes_commas = style->last_takes_commas && definition->type != TYPE_ASSERT;
        if (style->takes_cxx_strings)
            allow_cxx_strings(&parameters);
        sink_printf(out, "\n/* %s.%zu */\n#if UT_TRACE_OVERHEAD >= %u\n", module->name, id,
                    definition->overhead);
        if (has_test_macro) {
            sink_printf(out, "#define TrcEnabled_%s ", definition->name);
            sink_printf(out, sink_string(&is_active), id);
            sink_char(out, '\n');
        }
        put_macro_head(out, module, id, &parameters);
        sink_text(out, " \\\n    do { \\\n");
        style->put_body(out, module, id, &parameters, style->context);
        sink_text(out, "    } while (0)\n#else\n");
        if (has_test_macro)
            sink_printf(out, "#define TrcEnabled_%s 0\n", definition->name);
        put_macro_head(out, module, id, &parameters);
        sink_printf(out, "%s\n#endif\n", style->compiled_out);
        if (style->put_companions)
            style->put_companions(out, module, id, &parameters, style->context);
    }
    sink_free(&is_active);
}
