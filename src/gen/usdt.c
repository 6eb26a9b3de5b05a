#include "gen/usdt.h"

#include "gen/c_text.h"
#include "gen/writers.h"

enum {
    PROBE_ARGUMENT_LIMIT = 12
};

static void put_prototype(struct sink *out, const struct module *module, size_t id,
                          const struct parameters *parameters)
{
    sink_printf(out, "void tdft_probe_%s_%zu", module->name, id);
    if (module->definitions.items[id].type == TYPE_ASSERT)
        sink_text(out, "(const char *a1, int a2, const char *a3)");
    else
        put_writer_parameters(out, parameters->signature);
}

static void put_callee(struct sink *out, const struct module *module, bool is_of_span,
                       const struct parameters *parameters)
{
    (is_of_span ? put_span_writer_name : put_writer_name)(out, module, parameters->signature);
}

void put_probe_declarations(struct sink *out, const struct module *module,
                            const uint16_t *span_ends)
{
    for (size_t id = 0; id < module->definitions.count; id++) {
        const char *name = module->definitions.items[id].name;
        if (module->definitions.items[id].obsolete)
            continue;
        struct parameters parameters;
        parameters_of(module, id, &parameters);
        sink_printf(out, "TDFT_LOCAL extern volatile unsigned short %s_%s_semaphore;\n",
                    module->name, name);
        sink_printf(out, "#define TDFT_WATCHED_%s_%zu %s_%s_semaphore\nTDFT_LOCAL ", module->name,
                    id, module->name, name);
        put_prototype(out, module, id, &parameters);
        sink_text(out, ";\n");
        if (!strchr(parameters.signature, 's'))
            continue;
        sink_printf(out, "TDFT_OVERLOAD(tdft_probe_%s_%zu, ", module->name, id);
        sink_printf(out, "tdft_probe_%s_%zu(TDFT_PROBE_ONLY, tdft_plain(tdft_values)...); ",
                    module->name, id);
        put_callee(out, module, span_ends[id], &parameters);
        sink_text(out, "(tdft_id, tdft_values...))\n");
    }
}

static void put_probe_argument(struct sink *out, const struct parameter *parameter, size_t number)
{
    static const char letters[] = "bhilz";
    static const char *const signed_types[] = {"int8_t", "int16_t", "int32_t", "int64_t",
                                               "intptr_t"};
    const char *letter = strchr(letters, parameter->letter);
    if (letter && strchr("di", parameter->conversion.data[parameter->conversion.size - 1]))
        sink_printf(out, ", (%s)a%zu", signed_types[letter - letters], number);
    else
        sink_printf(out, parameter->letter == 'd' ? ", tdft_bits_of(a%zu)" : ", a%zu", number);
}

static void put_probe_body(struct sink *out, const struct module *module, size_t id,
                           bool is_of_span, const struct parameters *parameters)
{
    const struct tdft_definition *definition = &module->definitions.items[id];
    if (definition->type == TYPE_ASSERT) {
        sink_printf(out, "    STAP_PROBE3(%s, %s, a1, a2, a3);\n", module->name, definition->name);
        sink_printf(out, "    tdft_assertion_failed(&tdft_module_%s, %zu, a1, a2, a3);\n",
                    module->name, id);
        return;
    }
    size_t shown = parameters->macro_count < PROBE_ARGUMENT_LIMIT ? parameters->macro_count
                                                                  : PROBE_ARGUMENT_LIMIT;
    sink_printf(out, "    STAP_PROBE%.0zu(%s, %s", shown, module->name, definition->name);
    for (size_t i = 0; shown > 0; i++) {
        if (parameters->items[i].constant == AMOUNT_NONE) {
            put_probe_argument(out, &parameters->items[i], i + 1);
            shown--;
        }
    }
    sink_text(out, ");\n    ");
    if (strchr(parameters->signature, 's'))
        sink_text(out, "if (id != TDFT_PROBE_ONLY)\n        ");
    put_callee(out, module, is_of_span, parameters);
    sink_text(out, "(id");
    for (size_t i = 0; i < parameters->count; i++)
        sink_printf(out, ", a%zu", i + 1);
    sink_text(out, ");\n");
}

void put_probe_definitions(struct sink *out, const struct module *module, const uint16_t *span_ends)
{
    sink_text(
        out,
        "\n#define _SDT_HAS_SEMAPHORES 1\n#include <sys/sdt.h>\n\n"
        "/* Debuggers and tracers take only integers from a probe. */\n"
        "static inline __attribute__((unused)) uint64_t tdft_bits_of(double real)\n"
        "{\n    uint64_t bits;\n    memcpy(&bits, &real, sizeof bits);\n    return bits;\n}\n");
    for (size_t id = 0; id < module->definitions.count; id++) {
        if (module->definitions.items[id].obsolete)
            continue;
        struct parameters parameters;
        parameters_of(module, id, &parameters);
        sink_printf(out,
                    "\n__attribute__((used, section(\".probes\"))) volatile unsigned short "
                    "%s_%s_semaphore;\n",
                    module->name, module->definitions.items[id].name);
        put_prototype(out, module, id, &parameters);
        sink_text(out, "\n{\n");
        put_probe_body(out, module, id, span_ends[id], &parameters);
        sink_text(out, "}\n");
    }
}
