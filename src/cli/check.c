#include "cli/command.h"
#include "defs/catalog.h"
#include "defs/compare.h"
#include "defs/lint.h"
#include "defs/tdf.h"

static struct {
    const char *against;
} given;
static const char *threshold = "1";
static word_list disabled;
static bool is_strict;
static bool lists_rules;

static const struct flag flags[] = {
    {"against", 0, "OLD", "fail if ids or stored arguments differ from this .tdf, .dat or folder",
     .value = &given.against},
    {"strict", 0, NULL, "fail on warnings too", .is_set = &is_strict},
    {"disable", 0, "RULES", "turn these rules off; repeatable", .values = &disabled},
    {"threshold", 0, "N", "the build's UT_TRACE_OVERHEAD; 1 if not given", .value = &threshold},
    {"list-rules", 0, NULL, "list the rules", .is_set = &lists_rules},
    {0},
};

static enum status list_rules(void)
{
    struct sink out = sink_growing();
    for (const struct lint_rule *rule = lint_rules; rule->name; rule++)
        sink_printf(&out, "%-20s %s\n", rule->name, rule->finds);
    return print_and_free(&out);
}

static enum status check_rule_names(const char *list)
{
    const char *names[16] = {0};
    for (size_t i = 0; lint_rules[i].name; i++)
        names[i] = lint_rules[i].name;
    for (struct slice rest = slice_of(list); rest.size > 0;) {
        char typed[64];
        slice_copy(typed, sizeof typed, slice_take_until(&rest, ','));
        size_t i = 0;
        while (names[i] && !slice_is(slice_of(typed), names[i]))
            i++;
        if (!names[i])
            return unknown_word("rule", typed, names);
    }
    return STATUS_DONE;
}

static void check_file(const char *path, const module_list *old_modules, unsigned overhead_limit,
                       struct diagnostics *diagnostics)
{
    struct module *module = tdf_load(path, diagnostics);
    if (!module)
        return;
    lint_module(module, overhead_limit, diagnostics);
    const struct module *old = catalog_find(old_modules, module->name);
    if (old)
        compare_modules(old, module, diagnostics);
    else if (given.against) /* Among many, it is simply new. Against one file, it has lost its name.
                             */
        diagnose(diagnostics, old_modules->count > 1 ? SEVERITY_WARNING : SEVERITY_ERROR, NULL,
                 (struct location){.path = path}, "%s has no module %s to compare with",
                 given.against, module->name);
    module_destroy(module);
}

static enum status run(struct operands paths)
{
    uint64_t overhead_limit;
    if (lists_rules)
        return list_rules();
    if (paths.count == 0)
        return wrong_usage("name at least one .tdf file");
    if (!slice_to_decimal(slice_of(threshold), &overhead_limit) || overhead_limit > UINT16_MAX)
        return wrong_usage("--threshold needs a number from 0 to 65535");
    if (check_rule_names(join_words(&disabled, ",")) != STATUS_DONE)
        return STATUS_USAGE;

    module_list old_modules = {0};
    bool has_old = !given.against ||
                   catalog_add(&old_modules, given.against,
                               &(struct diagnostics){.stream = stderr, .hide_warnings = true});
    struct diagnostics diagnostics = {.stream = stderr,
                                      .disabled_rules = join_words(&disabled, ",")};
    for (size_t i = 0; has_old && i < paths.count; i++)
        check_file(paths.words[i], &old_modules, (unsigned)overhead_limit, &diagnostics);
    module_list_free(&old_modules);
    return !has_old || diagnostics.errors > 0 || (is_strict && diagnostics.warnings > 0)
               ? STATUS_FAILED
               : STATUS_DONE;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE... [--against OLD]",
    .summary = "Find mistakes in .tdf files, and changes that would break old traces",
    .example = "tdftrace check app.tdf --against released/app.tdf",
    .flags = {flags},
    .run = run,
};
