#include "defs/lint.h"

#include "template/pairing.h"
#include "template/template.h"

const struct lint_rule lint_rules[] = {
    {"entry-named-exit", "an Entry whose name says that it is an Exit"},
    {"exit-without-entry", "an Exit that no live Entry's name leads to"},
    {"level-mismatch", "an Exit that is off at a level where its Entry is on, or the reverse"},
    {"hex-prefix", "0x before a decimal conversion"},
    {"prose-percent", "a % that is probably prose, yet takes an argument"},
    {"compiled-out", "a live tracepoint whose Overhead compiles it out"},
    {"renamed", "with --against: a tracepoint or an exported argument has a new name"},
    {"malformed-attribute", "an attribute that is doubled, misspelt as ==, or has no effect"},
    {"skipped-text", "text above the first header or tracepoint line"},
    {0},
};

struct linter {
    const struct module *module;
    struct tdft_definition *live; /* a copy in which obsolete tracepoints are mere events */
    struct diagnostics *diagnostics;
};

#define WARN(linter, id, rule, ...)                                                                \
    diagnose((linter)->diagnostics, SEVERITY_WARNING, rule, module_location((linter)->module, id), \
             __VA_ARGS__)

static void check_template(const struct linter *linter, size_t id, const char *label)
{
    struct slice format = slice_of(linter->live[id].format);
    for (struct piece piece; template_next(&format, &piece);) {
        if (piece.storage == STORE_NOTHING)
            continue;
        bool starts_word =
            piece.literal.size == 2 ||
            (piece.literal.size > 2 && !ascii_is_word(piece.literal.data[piece.literal.size - 3]));
        if (piece.after_0x && starts_word && strchr("diu", piece.letter))
            WARN(linter, id, "hex-prefix", "%s: '0x%.*s' prints decimal digits after 0x; use x",
                 label, SLICE_ARGS(piece.conversion));
        /* The blank is a flag, so "100% done" takes an int. */
        bool follows_digit =
            piece.literal.size > 0 && ascii_is_digit(piece.literal.data[piece.literal.size - 1]);
        if (piece.conversion.data[1] == ' ' &&
            (follows_digit || (format.size > 0 && ascii_is_word(format.data[0]))))
            WARN(linter, id, "prose-percent",
                 "%s: '%.*s' takes an argument; write %%%% for a percent sign", label,
                 SLICE_ARGS(piece.conversion));
    }
}

static bool has_named_exit(const struct linter *linter, size_t entry)
{
    for (size_t id = entry + 1; id < linter->module->definitions.count; id++) {
        if (closes_span(&linter->live[id]) && stem_match(&linter->live[entry], &linter->live[id]))
            return true;
    }
    return false;
}

static void check_pairing(const struct linter *linter, size_t id, const char *label)
{
    const struct tdft_definition *exit = &linter->live[id];
    struct pairing pairing = find_entries(linter->live, linter->module->definitions.count, id);
    /* An Entry just above that has no Exit of its own name is the partner, however it is spelt. */
    if (pairing.count == 0 || (pairing.is_guess && has_named_exit(linter, pairing.entries[0]))) {
        WARN(linter, id, "exit-without-entry",
             "%s: no live Entry has a name that begins this Exit's; add one, or make this an Event",
             label);
        return;
    }
    for (size_t i = 0; i < pairing.count; i++) {
        if (linter->live[pairing.entries[i]].level == exit->level)
            return;
    }
    const struct tdft_definition *entry = &linter->live[pairing.entries[0]];
    if (!pairing.is_guess)
        WARN(linter, id, "level-mismatch",
             "%s: it is level %u, but its Entry %s is level %u, so one can be recorded without the "
             "other",
             label, exit->level, entry->name, entry->level);
}

static void check_tracepoint(const struct linter *linter, size_t id, unsigned overhead_limit)
{
    const struct tdft_definition *definition = &linter->live[id];
    struct sink name = sink_growing();
    sink_printf(&name, "%s.%zu %s", linter->module->name, id, definition->name);
    const char *label = sink_string(&name);
    if (type_is_entry(definition->type) && closes_span(definition))
        WARN(linter, id, "entry-named-exit", "%s: it is declared as an Entry; use TraceExit",
             label);
    if (closes_span(definition) && !is_java_method(linter->module->name, definition))
        check_pairing(linter, id, label);
    if (definition->overhead > overhead_limit)
        WARN(linter, id, "compiled-out",
             "%s: Overhead=%u compiles it out unless UT_TRACE_OVERHEAD is raised from %u", label,
             definition->overhead, overhead_limit);
    check_template(linter, id, label);
    sink_free(&name);
}

void lint_module(const struct module *module, unsigned overhead_limit,
                 struct diagnostics *diagnostics)
{
    size_t count = module->definitions.count;
    struct linter linter = {module, allocate(count, sizeof *linter.live), diagnostics};
    for (size_t id = 0; id < count; id++) {
        linter.live[id] = module->definitions.items[id];
        if (linter.live[id].obsolete)
            linter.live[id].type = TYPE_EVENT;
    }
    for (size_t id = 0; id < count; id++) {
        if (!linter.live[id].obsolete)
            check_tracepoint(&linter, id, overhead_limit);
    }
    free(linter.live);
}
