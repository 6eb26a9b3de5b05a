#include "gen/native.h"

#include "gen/c_text.h"
#include "gen/spans.h"
#include "gen/usdt.h"
#include "gen/writers.h"
#include "template/pairing.h"

#include <tdftrace/scope.h>

#define NOTICE "/* Written by tdftrace gen for module @m. Edit the .tdf file instead. */\n"

static const char header_opening[] = NOTICE
    "#ifndef UTE_@M_MODULE_HEADER\n"
    "#define UTE_@M_MODULE_HEADER\n\n"
    "#include <tdftrace/checks.h>\n"
    "#include <tdftrace/cxx_strings.h>\n"
    "#include <tdftrace/generated.h>\n"
    "#include <tdftrace/scope.h>\n\n"
    "#ifndef UT_TRACE_OVERHEAD\n#define UT_TRACE_OVERHEAD 1\n#endif\n"
    "#ifndef UT_THREAD\n#define UT_THREAD(thr) (void *)(thr)\n#endif\n"
    "#ifndef UT_STR\n#define UT_STR(text) #text\n#endif\n\n"
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
    "TDFT_LOCAL extern struct tdft_module tdft_module_@m;\n\n"
    "/* The module registers itself. These are here so that code written for OMR compiles. */\n"
    "static inline __attribute__((unused)) int32_t tdft_registered_@m(void)\n{\n    return 0;\n}\n"
    "#define register@mWithTrace(intf, container) ((void)(intf), tdft_registered_@m())\n"
    "#define deregister@mWithTrace(intf) ((void)(intf), tdft_registered_@m())\n" LOADED_MACROS
    "#define @m_UtActive (tdft_module_@m.active)\n"
    "#ifndef UT_ACTIVE\n#define UT_ACTIVE @m_UtActive\n#endif\n\n";

static const char source_closing[] =
    "\n/* The earliest priority that programs may use, so that their constructors can trace. */\n"
    "__attribute__((constructor(101))) static void tdft_load_@m(void)\n"
    "{\n    tdft_module_load(&tdft_module_@m);\n}\n\n"
    "__attribute__((destructor(101))) static void tdft_unload_@m(void)\n"
    "{\n    tdft_module_unload(&tdft_module_@m);\n}\n";

struct header {
    bool usdt;
    uint16_t *span_ends;
};

static void put_assertion(struct sink *out, const struct module *module, size_t id, bool usdt)
{
    const char *condition = module->details.items[id].condition;
    if (module->details.items[id].takes_thread)
        sink_text(out, "            (void)(thr); \\\n");
    sink_printf(out, "            if (TDFT_UNLIKELY(!(%s))) \\\n", condition);
    sink_printf(out,
                usdt ? "                tdft_probe_%s_%zu("
                     : "                tdft_assertion_failed(&tdft_module_%s, %zu, ",
                module->name, id);
    sink_printf(out, "__FILE__, __LINE__, UT_STR((%s))); \\\n", condition);
}

/* `span_end` is as in find_span_ends, or 0 if scopes need not hear of the call. */
static void put_call(struct sink *out, const struct module *module, size_t id,
                     const struct parameters *parameters, bool usdt, unsigned span_end)
{
    if (module->details.items[id].takes_thread)
        sink_text(out, "            (void)(thr); \\\n");
    sink_text(out, "            ");
    if (usdt)
        sink_printf(out, "tdft_probe_%s_%zu", module->name, id);
    else
        (span_end ? put_span_writer_name : put_writer_name)(out, module, parameters->signature);
    sink_printf(out, "(%zu", id);
    if (span_end)
        sink_printf(out, " | %#xU",
                    span_end << TDFT_SPAN_SHIFT |
                        (closes_span(&module->definitions.items[id]) ? TDFT_SPAN_EXIT : 0));
    size_t number = 0;
    for (size_t i = 0; i < parameters->count; i++) {
        const struct parameter *parameter = &parameters->items[i];
        /* Going through a pointer-sized integer lets unchecked code pass either kind. */
        bool is_narrow = strchr("bhin", parameter->letter);
        if (parameter->constant == AMOUNT_NONE) {
            sink_printf(out, ", %s%s", parameter->cast, is_narrow ? "(uintptr_t)" : "");
            put_argument(out, parameters, ++number);
        } else {
            sink_printf(out, ", %d", parameter->constant);
        }
    }
    sink_text(out, "); \\\n");
}

static void put_checks_and_test(struct sink *out, const struct module *module, size_t id,
                                const struct parameters *parameters, bool usdt)
{
    const struct tdft_definition *definition = &module->definitions.items[id];
    put_type_checks(out, definition->name, parameters);
    sink_printf(out, "        if (%s(TDFT_ACTIVE(tdft_module_%s, %zu)",
                definition->type == TYPE_ASSERT ? "" : "TDFT_UNLIKELY", module->name, id);
    sink_printf(out, usdt ? " | TDFT_WATCHED_%s_%zu)) { \\\n" : ")) { \\\n", module->name, id);
}

static void put_body(struct sink *out, const struct module *module, size_t id,
                     const struct parameters *parameters, const void *context)
{
    const struct header *header = context;
    put_checks_and_test(out, module, id, parameters, header->usdt);
    if (module->definitions.items[id].type == TYPE_ASSERT)
        put_assertion(out, module, id, header->usdt);
    else
        put_call(out, module, id, parameters, header->usdt, header->span_ends[id]);
    sink_text(out, "        } \\\n");
}

static void put_scope_head(struct sink *out, const struct module *module, size_t id,
                           const struct parameters *parameters)
{
    bool takes_thread = module->details.items[id].takes_thread;
    sink_printf(out, "#define TDFT_SCOPE_OF_ENTRY_%s(scope, entry%s",
                module->definitions.items[id].name,
                takes_thread || parameters->macro_count > 0 ? ", " : "");
    put_macro_parameters(out, takes_thread, parameters, "...");
    sink_char(out, ')');
}

static void put_scope_body(struct sink *out, const struct module *module, size_t id,
                           const struct parameters *parameters, const struct header *header)
{
    unsigned end = header->span_ends[id] - 1U;
    sink_text(out, " \\\n    TDFT_DECLARE_SCOPE(scope); \\\n    do { \\\n");
    put_checks_and_test(out, module, id, parameters, header->usdt);
    put_call(out, module, id, parameters, header->usdt, 0);
    sink_printf(out, "            tdft_scope_begin(scope, &tdft_module_%s, %u, ", module->name,
                end);
    /* A probe's watcher gets here with the Entry off. */
    sink_printf(out, header->usdt ? "TDFT_ACTIVE(tdft_module_%s, %zu)" : "true", module->name, id);
    sink_printf(
        out,
        "); \\\n        } else if (TDFT_UNLIKELY(TDFT_ACTIVE(tdft_module_%1$s, %2$u))) { \\\n"
        "            tdft_scope_begin(scope, &tdft_module_%1$s, %2$u, false); \\\n"
        "        } \\\n    } while (0)\n",
        module->name, end);
}

/* Where the Exit is compiled out, a scope is only its Entry. */
static void put_scope(struct sink *out, const struct module *module, size_t id,
                      const struct parameters *parameters, const void *context)
{
    const struct header *header = context;
    const struct tdft_definition *entry = &module->definitions.items[id];
    if (!opens_span(entry))
        return;
    if (!header->span_ends[id]) {
        sink_printf(out,
                    "#define TDFT_SCOPE_OF_ENTRY_%s(...) TDFT_ASSERT_TYPE(0, \"TDFT_SCOPE needs an "
                    "Exit to end with: add a TraceExit named %.*s_Exit\")\n",
                    entry->name, SLICE_ARGS(entry_stem(entry->name)));
        return;
    }
    const struct tdft_definition *end = &module->definitions.items[header->span_ends[id] - 1];
    sink_printf(out, "#if UT_TRACE_OVERHEAD >= %u\n",
                entry->overhead > end->overhead ? entry->overhead : end->overhead);
    put_scope_head(out, module, id, parameters);
    put_scope_body(out, module, id, parameters, header);
    sink_text(out, "#else\n");
    put_scope_head(out, module, id, parameters);
    sink_printf(out, " %s(", entry->name);
    put_macro_parameters(out, module->details.items[id].takes_thread, parameters, "__VA_ARGS__");
    sink_text(out, ")\n#endif\n");
}

void put_native_header(struct sink *out, const struct module *module, bool usdt)
{
    struct header header = {usdt, find_span_ends(module)};
    const struct macro_style style = {
        .is_active = usdt ? "((TDFT_ACTIVE(tdft_module_@m, %1$zu) | TDFT_WATCHED_@m_%1$zu) != 0)"
                          : "(TDFT_ACTIVE(tdft_module_@m, %zu) != 0)",
        .context = &header,
        .compiled_out = " do { } while (0)",
        .last_takes_commas = true,
        .takes_cxx_strings = true,
        .put_body = put_body,
        .put_companions = put_scope,
    };
    put_for_module(out, module, header_opening);
    put_writer_declarations(out, module, header.span_ends);
    if (usdt)
        put_probe_declarations(out, module, header.span_ends);
    put_macros(out, module, &style);
    sink_text(out, HEADER_CLOSING);
    free(header.span_ends);
}

static void put_definitions(struct sink *out, const struct module *module)
{
    put_for_module(out, module,
                   "\n/* name, template, groups, level, overhead, type, obsolete */\n"
                   "static const struct tdft_definition tdft_definitions_@m[] = {\n");
    for (size_t id = 0; id < module->definitions.count; id++) {
        const struct tdft_definition *definition = &module->definitions.items[id];
        sink_printf(out, "    {\"%s\", ", definition->name);
        put_c_string(out, slice_of(definition->format));
        sink_text(out, ", ");
        put_c_string(out, slice_of(definition->groups));
        sink_printf(out, ", %u, %u, %u, %u},\n", definition->level, definition->overhead,
                    definition->type, definition->obsolete);
    }
    sink_text(out, "    {NULL, NULL, NULL, 0, 0, 0, 0}};\n");
}

void put_native_source(struct sink *out, const struct module *module, bool usdt)
{
    put_for_module(out, module,
                   NOTICE
                   "#undef TDFT_WRITER\n#define TDFT_WRITER TDFT_LOCAL __attribute__((noinline))\n"
                   "#include \"ut_@m.h\"\n"
                   "\n#include <tdftrace/short_text.h>\n");
    put_definitions(out, module);
    put_for_module(
        out, module,
        "\n/* Not zero, so that a tracepoint hit before the constructor registers the module. */\n"
        "static unsigned char tdft_active_@m[] = {");
    for (size_t id = 0; id <= module->definitions.count; id++)
        sink_text(out, id % 32 == 0 ? "\n    1," : " 1,");
    put_for_module(out, module,
                   "};\n\nstruct tdft_module tdft_module_@m = {\n"
                   "    tdft_active_@m, 0, 0, NULL, tdft_active_@m, \"@m\", tdft_definitions_@m, ");
    sink_printf(out, "%zu, UT_TRACE_OVERHEAD, %d};\n", module->definitions.count,
                module->auxiliary);
    uint16_t *span_ends = find_span_ends(module);
    put_writer_definitions(out, module, span_ends);
    if (usdt)
        put_probe_definitions(out, module, span_ends);
    free(span_ends);
    put_for_module(out, module, source_closing);
}
