#include "gen/writers.h"

#include "gen/c_text.h"

typedef void put_writer_fn(struct sink *out, const struct module *module, const char *signature);

static const char *type_of(char letter)
{
    static const char letters[] = "bhilzcdnsk";
    static const char *const types[] = {"uint8_t ",     "uint16_t ",   "uint32_t ", "uint64_t ",
                                        "uintptr_t ",   "uintptr_t ",  "double ",   "int32_t ",
                                        "const char *", "const void *"};
    return types[strcspn(letters, (char[]){letter, '\0'})];
}

void put_writer_name(struct sink *out, const struct module *module, const char *signature)
{
    sink_printf(out, "tdft_write_%s_%s", module->name, *signature ? signature : "void");
}

void put_span_writer_name(struct sink *out, const struct module *module, const char *signature)
{
    sink_printf(out, "tdft_span_%s_%s", module->name, *signature ? signature : "void");
}

void put_writer_parameters(struct sink *out, const char *signature)
{
    sink_text(out, "(unsigned id");
    for (size_t i = 0; signature[i]; i++)
        sink_printf(out, ", %sa%zu", type_of(signature[i]), i + 1);
    sink_char(out, ')');
}

static void put_prototype(struct sink *out, const struct module *module, const char *signature)
{
    sink_text(out, "void ");
    put_writer_name(out, module, signature);
    put_writer_parameters(out, signature);
}

static void put_declaration(struct sink *out, const struct module *module, const char *signature)
{
    sink_text(out, "TDFT_WRITER ");
    put_prototype(out, module, signature);
    sink_text(out, ";\n");
    if (!strchr(signature, 's'))
        return;
    sink_text(out, "TDFT_OVERLOAD(");
    put_writer_name(out, module, signature);
    sink_printf(out, ", tdft_%s_strings(&tdft_module_%s, tdft_id, \"%s\", tdft_values...))\n",
                strpbrk(signature, "ck") ? "emit" : "write", module->name, signature);
}

static void put_span_declaration(struct sink *out, const struct module *module,
                                 const char *signature)
{
    sink_text(out, "TDFT_WRITER void ");
    put_span_writer_name(out, module, signature);
    put_writer_parameters(out, signature);
    sink_text(out, ";\n");
    if (!strchr(signature, 's'))
        return;
    sink_text(out, "TDFT_OVERLOAD(");
    put_span_writer_name(out, module, signature);
    put_for_module(out, module, ", if (TDFT_SCOPES_ADMIT(tdft_module_@m, tdft_id)) ");
    put_writer_name(out, module, signature);
    sink_text(out, "(TDFT_UNTAGGED(tdft_id), tdft_values...))\n");
}

/* This stays out of the writer itself, so that other events do not pay for it. */
static void put_span_definition(struct sink *out, const struct module *module,
                                const char *signature)
{
    sink_text(out, "\nvoid ");
    put_span_writer_name(out, module, signature);
    put_writer_parameters(out, signature);
    sink_text(out, "\n{\n    if (TDFT_UNLIKELY(tdft_scope_depth)) {\n");
    /* Left in registers, they would be saved and restored outside scopes too. */
    sink_text(out, "        volatile unsigned kept = id;\n");
    for (size_t i = 0; signature[i]; i++)
        sink_printf(out, "        %svolatile kept%zu = a%zu;\n", type_of(signature[i]), i + 1,
                    i + 1);
    put_for_module(out, module,
                   "        if (!tdft_scope_admits(&tdft_module_@m, id, __builtin_dwarf_cfa()))\n"
                   "            return;\n        id = kept;\n");
    for (size_t i = 0; signature[i]; i++)
        sink_printf(out, "        a%zu = kept%zu;\n", i + 1, i + 1);
    sink_text(out, "    }\n    ");
    put_writer_name(out, module, signature);
    sink_text(out, "(TDFT_UNTAGGED(id)");
    for (size_t i = 0; signature[i]; i++)
        sink_printf(out, ", a%zu", i + 1);
    sink_text(out, ");\n}\n");
}

static const char *assignment_of(char letter)
{
    switch (letter) {
    case 's':
        return "text = ";
    case 'k':
        return "text = (const char *)";
    case 'd':
        return "real = ";
    default:
        return "integer = (uint64_t)";
    }
}

static void put_general_call(struct sink *out, const struct module *module, const char *signature)
{
    if (*signature)
        sink_printf(out, "    union tdft_argument arguments[%zu];\n", strlen(signature));
    for (size_t i = 0; signature[i]; i++) {
        sink_printf(out, "    arguments[%zu].%sa%zu;\n", i, assignment_of(signature[i]), i + 1);
    }
    sink_printf(out, "    tdft_emit(&tdft_module_%s, id, \"%s\", %s);\n", module->name, signature,
                *signature ? "arguments" : "NULL");
}

static void put_measurements(struct sink *out, const struct module *module, const char *signature)
{
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] != 's')
            continue;
        sink_printf(out, "    tdft_extent extent%zu = tdft_extent_of(a%zu, ", i + 1, i + 1);
        if (i > 0 && signature[i - 1] == 'n')
            sink_printf(out, "a%zu", i);
        else
            sink_text(out, "-1");
        put_for_module(out, module, ", &tdft_module_@m);\n");
    }
    sink_text(out, "    size_t size = 0");
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] != 'n')
            sink_printf(out, signature[i] == 's' ? " + 2 + (uint32_t)extent%zu" : " + sizeof a%zu",
                        i + 1);
    }
    sink_text(out, ";\n");
}

static void put_inline_path(struct sink *out, const struct module *module, const char *signature)
{
    put_measurements(out, module, signature);
    sink_text(out, "    struct tdft_record record;\n    if (");
    /* A stack comes last. Only one of a single word, such as a reference, is written here. */
    size_t count = strlen(signature);
    if (strchr(signature, 'k'))
        sink_printf(out, "a%zu == 1 && a%zu && ", count - 1, count);
    put_for_module(out, module, "tdft_record_begin(&record, &tdft_module_@m, id, size)) {\n");
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] == 's')
            sink_printf(out, "        tdft_put_extent(&record, a%zu, extent%zu);\n", i + 1, i + 1);
        else if (signature[i] == 'k')
            sink_printf(out, "        tdft_put(&record, a%zu, sizeof a%zu);\n", i + 1, i + 1);
        else if (signature[i] != 'n')
            sink_printf(out, "        tdft_put(&record, &a%zu, sizeof a%zu);\n", i + 1, i + 1);
    }
    sink_text(out, "        tdft_record_end(&record);\n        return;\n    }\n");
}

static void put_definition(struct sink *out, const struct module *module, const char *signature)
{
    sink_text(out, strchr(signature, 's') ? "\nTDFT_SCANS " : "\n");
    put_prototype(out, module, signature);
    sink_text(out, "\n{\n");
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] == 'c')
            sink_printf(out, "    tdft_note_code(a%zu);\n", i + 1);
        else if (signature[i] == 'k')
            sink_printf(out, "    tdft_note_stack(a%zu, a%zu);\n", i, i + 1);
    }
    put_inline_path(out, module, signature);
    put_general_call(out, module, signature);
    sink_text(out, "}\n");
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* With `span_ends`, only those of the tracepoints that have one. */
static void for_each_signature(struct sink *out, const struct module *module,
                               const uint16_t *span_ends, put_writer_fn *put)
{
    struct arena strings = {0};
    VECTOR(char *) signatures = {0};
    for (size_t id = 0; id < module->definitions.count; id++) {
        const struct tdft_definition *definition = &module->definitions.items[id];
        if (definition->obsolete || definition->type == TYPE_ASSERT ||
            (span_ends && !span_ends[id]))
            continue;
        struct parameters parameters;
        parameters_of(module, id, &parameters);
        *VECTOR_PUSH(signatures) = arena_copy(&strings, slice_of(parameters.signature));
    }
    VECTOR_SORT(signatures, by_text);
    for (size_t i = 0; i < signatures.count; i++) {
        if (i == 0 || strcmp(signatures.items[i - 1], signatures.items[i]) != 0)
            put(out, module, signatures.items[i]);
    }
    free(signatures.items);
    arena_free(&strings);
}

void put_writer_declarations(struct sink *out, const struct module *module,
                             const uint16_t *span_ends)
{
    for_each_signature(out, module, NULL, put_declaration);
    for_each_signature(out, module, span_ends, put_span_declaration);
}

void put_writer_definitions(struct sink *out, const struct module *module,
                            const uint16_t *span_ends)
{
    for_each_signature(out, module, NULL, put_definition);
    for_each_signature(out, module, span_ends, put_span_definition);
}
