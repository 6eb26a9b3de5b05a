#include "gen/omr.h"

#include "gen/c_text.h"

static const char declarations[] =
    "#ifndef UT_THREAD\n#define UT_THREAD(thr) (void *)(thr)\n#endif\n"
    "#ifndef UT_STR\n#define UT_STR(arg) #arg\n#endif\n\n"
    "#ifndef Trace_Unreachable\n"
    "#if defined(__clang__) && !defined(_MSC_VER)\n#include <unistd.h>\n#define "
    "Trace_Unreachable() _exit(-1)\n"
    "#else\n#define Trace_Unreachable()\n#endif\n#endif\n\n"
    "/* Define TDFT_TYPE_CHECKS to have arguments checked against their templates. */\n"
    "#ifdef TDFT_TYPE_CHECKS\n#include <tdftrace/checks.h>\n"
    "#elif !defined(TDFT_CHECK)\n#define TDFT_CHECK(kind, x, place) (void)0\n#endif\n\n"
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
    "extern UtModuleInfo @m_UtModuleInfo;\n"
    "extern unsigned char @m_UtActive[];\n\n"
    "#ifndef UT_MODULE_INFO\n#define UT_MODULE_INFO @m_UtModuleInfo\n#endif\n"
    "#ifndef UT_ACTIVE\n#define UT_ACTIVE @m_UtActive\n#endif\n\n"
    "int32_t register@mWithTrace(UtInterface *utIntf, UtModuleInfo *containerModule);\n"
    "int32_t deregister@mWithTrace(UtInterface *utIntf);\n" LOADED_MACROS;

static void put_trace_call(struct sink *out, const struct module *module, size_t id,
                           bool tests_active)
{
    const struct tdft_definition *definition = &module->definitions.items[id];
    put_for_module(out, module, "@m_UtModuleInfo.intf->Trace(");
    sink_text(out, module->details.items[id].takes_thread ? "UT_THREAD(thr)" : "(void *)NULL");
    sink_printf(out, ", &%s_UtModuleInfo, (%s(%zuu << 8)", module->name,
                definition->type == TYPE_ASSERT ? "0x00400000u | " : "", id);
    if (tests_active)
        sink_printf(out, " | %s_UtActive[%zu]", module->name, id);
    sink_text(out, "), ");
    struct sink spec = sink_growing();
    put_omr_spec(&spec, definition);
    if (sink_size(&spec) > 0)
        put_c_string(out, sink_slice(&spec));
    else
        sink_text(out, "NULL");
    sink_free(&spec);
}

static void put_assertion(struct sink *out, const struct module *module, size_t id)
{
    const char *condition = module->details.items[id].condition;
    sink_printf(out,
                "            if (%s) { \\\n            } else if (%s_UtModuleInfo.intf != NULL) { "
                "\\\n                ",
                condition, module->name);
    put_trace_call(out, module, id, true);
    sink_printf(out,
                ", __FILE__, __LINE__, UT_STR((%s))); \\\n                Trace_Unreachable(); "
                "\\\n            } else { \\\n",
                condition);
    sink_printf(out,
                "                fprintf(stderr, \"** ASSERTION FAILED ** %s.%zu at %%s:%%d "
                "%s%%s\\n\", __FILE__, __LINE__, UT_STR((%s))); \\\n            } \\\n",
                module->name, id, module->definitions.items[id].name, condition);
}

static void put_body(struct sink *out, const struct module *module, size_t id,
                     const struct parameters *parameters, const void *context)
{
    (void)context;
    const struct tdft_definition *definition = &module->definitions.items[id];
    bool tests_active = !module->auxiliary || definition->type == TYPE_ASSERT;
    put_type_checks(out, definition->name, parameters);
    if (tests_active)
        sink_printf(out, "        if (%s_UtActive[%zu] != 0) { \\\n", module->name, id);
    if (definition->type == TYPE_ASSERT) {
        put_assertion(out, module, id);
    } else {
        sink_text(out, "            ");
        put_trace_call(out, module, id, tests_active);
        for (size_t i = 1; i <= parameters->macro_count; i++)
            sink_printf(out, ", P%zu", i);
        sink_text(out, "); \\\n");
    }
    sink_text(out, tests_active ? "        } \\\n" : "");
}

void put_omr_header(struct sink *out, const struct module *module, long threshold)
{
    const struct macro_style style = {
        .is_active = "(@m_UtActive[%zu] != 0)", .compiled_out = "", .put_body = put_body};
    put_for_module(out, module,
                   OMR_NOTICE_START " for module @m. Edit the .tdf file instead. */\n"
                                    "#ifndef UTE_@M_MODULE_HEADER\n#define "
                                    "UTE_@M_MODULE_HEADER\n\n#include \"ute_module.h\"\n\n");
    sink_printf(out, "#ifndef UT_TRACE_OVERHEAD\n#define UT_TRACE_OVERHEAD %ld\n#endif\n",
                threshold);
    put_for_module(out, module, declarations);
    put_macros(out, module, &style);
    sink_text(out, HEADER_CLOSING);
}
