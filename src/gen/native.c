#include "gen/native.h"

#include "gen/c_text.h"
#include "gen/usdt.h"
#include "gen/writers.h"

#define NOTICE "/* Written by tdftrace gen for module @m. Edit the .tdf file instead. */\n"

static const char header_opening[] = NOTICE
    "#ifndef UTE_@M_MODULE_HEADER\n"
    "#define UTE_@M_MODULE_HEADER\n\n"
    "#include <tdftrace/checks.h>\n"
    "#include <tdftrace/generated.h>\n\n"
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

static void put_assertion(struct sink *out, const struct module *module, size_t id, bool usdt)
{
    const char *condition = module->details.items[id].condition;
    sink_printf(out, "            if (TDFT_UNLIKELY(!(%s))) \\\n", condition);
    sink_printf(out,
                usdt ? "                tdft_probe_%s_%zu("
                     : "                tdft_assertion_failed(&tdft_module_%s, %zu, ",
                module->name, id);
    sink_printf(out, "__FILE__, __LINE__, UT_STR((%s))); \\\n", condition);
}

static void put_call(struct sink *out, const struct module *module, size_t id,
                     const struct parameters *parameters, bool usdt)
{
    sink_text(out, "            ");
    if (usdt)
        sink_printf(out, "tdft_probe_%s_%zu", module->name, id);
    else
        put_writer_name(out, module, parameters->signature);
    sink_printf(out, "(%zu", id);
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

static void put_body(struct sink *out, const struct module *module, size_t id,
                     const struct parameters *parameters, const void *context)
{
    bool usdt = *(const bool *)context;
    const struct tdft_definition *definition = &module->definitions.items[id];
    bool is_assertion = definition->type == TYPE_ASSERT;
    put_type_checks(out, definition->name, parameters);
    sink_printf(out, "        if (%s(TDFT_ACTIVE(tdft_module_%s, %zu)",
                is_assertion ? "" : "TDFT_UNLIKELY", module->name, id);
    sink_printf(out, usdt ? " | TDFT_WATCHED_%s_%zu)) { \\\n" : ")) { \\\n", module->name, id);
    if (module->details.items[id].takes_thread)
        sink_text(out, "            (void)(thr); \\\n");
    if (is_assertion)
        put_assertion(out, module, id, usdt);
    else
        put_call(out, module, id, parameters, usdt);
    sink_text(out, "        } \\\n");
}

void put_native_header(struct sink *out, const struct module *module, bool usdt)
{
    const struct macro_style style = {
        .is_active = usdt ? "((TDFT_ACTIVE(tdft_module_@m, %1$zu) | TDFT_WATCHED_@m_%1$zu) != 0)"
                          : "(TDFT_ACTIVE(tdft_module_@m, %zu) != 0)",
        .context = &usdt,
        .compiled_out = " do { } while (0)",
        .last_takes_commas = true,
        .put_body = put_body,
    };
    put_for_module(out, module, header_opening);
    put_writer_declarations(out, module);
    if (usdt)
        put_probe_declarations(out, module);
    put_macros(out, module, &style);
    sink_text(out, HEADER_CLOSING);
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
                   "#undef TDFT_WRITER\n#define TDFT_WRITER TDFT_LOCAL\n#include \"ut_@m.h\"\n"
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
    put_writer_definitions(out, module);
    if (usdt)
        put_probe_definitions(out, module);
    put_for_module(out, module, source_closing);
}
