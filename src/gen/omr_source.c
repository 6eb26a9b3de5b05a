#include "gen/omr.h"

#include "gen/c_text.h"

struct group {
    struct slice name;
    VECTOR(size_t) ids;
};

typedef VECTOR(struct group) group_list;

static struct group *find_group(group_list *groups, struct slice name)
{
    for (size_t i = 0; i < groups->count; i++) {
        if (slice_equals(groups->items[i].name, name))
            return &groups->items[i];
    }
    struct group *group = VECTOR_PUSH(*groups);
    group->name = name;
    return group;
}

static void join_group(group_list *groups, struct slice name, size_t id)
{
    struct group *group = find_group(groups, name);
    if (group->ids.count == 0 || group->ids.items[group->ids.count - 1] != id)
        *VECTOR_PUSH(group->ids) = id;
}

static void put_item(struct sink *out, size_t index, size_t value)
{
    sink_printf(out, "%s%zu,", index % 20 == 0 ? "\n    " : " ", value);
}

static void put_group(struct sink *out, const struct module *module, const group_list *groups,
                      size_t index)
{
    const struct group *group = &groups->items[index];
    const char *name = module->name;
    if (group->ids.count > 0) {
        sink_printf(out, "static int32_t %s_group%zu_ids[] = {", name, index);
        for (size_t i = 0; i < group->ids.count; i++)
            put_item(out, i, group->ids.items[i]);
        sink_text(out, "\n};\n");
    }
    sink_printf(out, "static char %s_group%zu_name[] = ", name, index);
    put_c_string(out, group->name);
    sink_printf(out, ";\nstatic UtGroupDetails %s_group%zu = {%s_group%zu_name, %zu, ", name, index,
                name, index, group->ids.count);
    sink_printf(out, group->ids.count > 0 ? "%s_group%zu_ids, " : "NULL, ", name, index);
    sink_printf(out, index + 1 < groups->count ? "&%s_group%zu};\n\n" : "NULL};\n\n", name,
                index + 1);
}

static void put_groups(struct sink *out, const struct module *module)
{
    static const unsigned always[] = {TYPE_ENTRY, TYPE_EXIT, TYPE_EVENT, TYPE_EXCEPTION,
                                      TYPE_DEBUG};
    group_list groups = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        find_group(&groups, slice_of(type_group(always[i])));
    for (size_t id = 0; id < module->definitions.count; id++) {
        const struct tdft_definition *definition = &module->definitions.items[id];
        for (struct slice rest = slice_of(definition->groups); rest.size > 0;)
            join_group(&groups, slice_take_until(&rest, ','), id);
        join_group(&groups, slice_of(type_group(definition->type)), id);
    }
    /* Last first, so that each can point at the next. */
    for (size_t i = groups.count; i-- > 0;) {
        put_group(out, module, &groups, i);
        free(groups.items[i].ids.items);
    }
    free(groups.items);
}

static void put_tables(struct sink *out, const struct module *module, size_t count)
{
    const struct tdft_definition *definitions = module->definitions.items;
    put_for_module(out, module, "unsigned char @m_UtActive[] = {");
    for (size_t id = 0; id < count; id++)
        put_item(out, id,
                 definitions && definitions[id].type == TYPE_ASSERT && definitions[id].level == 1);
    put_for_module(out, module, "\n};\n\nstatic unsigned char @m_levels[] = {");
    for (size_t id = 0; id < count; id++)
        put_item(out, id,
                 definitions
                     ? (definitions[id].level < UINT8_MAX ? definitions[id].level : UINT8_MAX)
                     : 0);
    sink_text(out, "\n};\n\n");
    put_groups(out, module);
}

static void put_module_info(struct sink *out, const struct module *module, size_t count)
{
    put_for_module(out, module, "UtModuleInfo @m_UtModuleInfo = {\n    @m_name, ");
    sink_printf(out, "%zu, %zu, 0, ", strlen(module->name), count);
    put_for_module(out, module, count ? "@m_UtActive" : "NULL");
    put_for_module(out, module, ", NULL, NULL, &@m_version, @m_format_file,\n    ");
    put_for_module(out, module, count ? "@m_levels, &@m_group0" : "NULL, NULL");
    sink_printf(out, ", NULL, NULL, 0, %d};\n", module->auxiliary);
}

static void put_registration(struct sink *out, const struct module *module, bool registers)
{
    const char *verb = registers ? "register" : "deregister";
    sink_printf(out,
                "\nint32_t\n%s%sWithTrace(UtInterface *utIntf%s)\n{\n    int32_t rc = 0;\n#if "
                "defined(UT_TRACE_ENABLED_IN_BUILD)\n",
                verb, module->name, registers ? ", UtModuleInfo *containerModule" : "");
    put_for_module(out, module,
                   registers ? "    @m_UtModuleInfo.containerModule = containerModule;\n" : "");
    sink_printf(out,
                "    if (NULL == utIntf) {\n        return -1;\n    }\n    "
                "utIntf->module->Trace%s(NULL, &%s_UtModuleInfo);\n",
                registers ? "Init" : "Term", module->name);
    for (struct slice rest = slice_of(module->submodules); rest.size > 0;) {
        struct slice submodule = slice_take_until(&rest, ',');
        sink_printf(out, "    if (0 == rc) {\n        rc = %s%.*sWithTrace(utIntf", verb,
                    SLICE_ARGS(submodule));
        put_for_module(out, module, registers ? ", &@m_UtModuleInfo);\n    }\n" : ");\n    }\n");
    }
    sink_printf(out, "#else\n    (void)utIntf;\n%s#endif\n    return rc;\n}\n",
                registers ? "    (void)containerModule;\n" : "");
}

void put_omr_source(struct sink *out, const struct module *module)
{
    size_t count = module->definitions.count ? module->definitions.count : 1;
    put_for_module(out, module,
                   OMR_NOTICE_START
                   " for module @m. Edit the .tdf file instead. */\n"
                   "#include \"ut_@m.h\"\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    for (struct slice rest = slice_of(module->submodules); rest.size > 0;) {
        struct slice submodule = slice_take_until(&rest, ',');
        sink_printf(
            out,
            "int32_t register%.*sWithTrace(UtInterface *utIntf, UtModuleInfo *containerModule);\n",
            SLICE_ARGS(submodule));
        sink_printf(out, "int32_t deregister%.*sWithTrace(UtInterface *utIntf);\n\n",
                    SLICE_ARGS(submodule));
    }
    put_for_module(out, module,
                   "static UtTraceVersionInfo @m_version = {8};\nstatic char @m_name[] = "
                   "\"@m\";\nstatic char @m_format_file[] = ");
    put_c_string(out, slice_of(module->dat_file));
    sink_text(out, ";\n\n#if defined(UT_TRACE_ENABLED_IN_BUILD)\n");
    put_tables(out, module, count);
    put_module_info(out, module, count);
    sink_printf(out, "#else\nunsigned char %s_UtActive[%zu] = {0};\n", module->name, count);
    put_module_info(out, module, 0);
    sink_text(out, "#endif\n");
    put_registration(out, module, true);
    put_registration(out, module, false);
    sink_text(out, "\n#ifdef __cplusplus\n}\n#endif\n");
}
