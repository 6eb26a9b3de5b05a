#include "analysis/option_checks.h"
#include "base/escape.h"
#include "cli/option_errors.h"
#include "cli/traces.h"
#include "defs/catalog.h"
#include "options/describe.h"

static void put_destinations(struct sink *out, unsigned active)
{
    static const char *const names[] = {"minimal",  "maximal",   "count",    "print",
                                        "platform", "exception", "external", "trigger"};
    size_t start = sink_size(out);
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++) {
        if (active & 1U << bit)
            sink_printf(out, "%s%s", sink_size(out) > start ? "," : "", names[bit]);
    }
    sink_pad_right(out, start, 22);
}

struct totals {
    size_t selected;
    size_t by_default;
    size_t switched_off;
};

static void put_module(struct sink *out, const struct module_view *module,
                       const struct start_plan *plan, struct totals *totals)
{
    unsigned char *selected = allocate(3, module->count);
    unsigned char *effective = selected + module->count;
    unsigned char *usual = effective + module->count;
    rules_apply(slice_of(plan->change.added_rules), module, selected);
    rules_reset(module, effective);
    rules_apply(configuration_rules(&plan->configuration), module, effective);
    rules_reset(module, usual);
    rules_apply(slice_of(DEFAULT_RULE), module, usual);
    for (size_t id = 0; !module->auxiliary && id < module->count; id++) {
        totals->selected += selected[id] != 0;
        totals->by_default += !selected[id] && effective[id];
        totals->switched_off += usual[id] && !effective[id];
        if (!selected[id])
            continue;
        size_t start = sink_size(out);
        escape_for_terminal(out, slice_of(module->name));
        sink_printf(out, ".%zu ", id);
        sink_pad_right(out, start, 16);
        put_destinations(out, effective[id]);
        sink_char(out, ' ');
        escape_for_terminal(out, slice_of(module->definitions[id].name));
        sink_text(out, module->definitions[id].obsolete ? " (obsolete)\n" : "\n");
    }
    free(selected);
}

static void put_file_option(struct sink *out, const char *what, const struct file_option *file)
{
    if (!file->pattern[0])
        return;
    sink_printf(out, "%s: ", what);
    escape_for_terminal(out, slice_of(file->pattern));
    if (file->size)
        sink_printf(out, ", %ju bytes", (uintmax_t)file->size);
    if (file->generations)
        sink_printf(out, ", %u generations", file->generations);
    sink_char(out, '\n');
}

static void put_settings(struct sink *out, const struct start_plan *plan)
{
    const struct settings *settings = &plan->configuration.settings;
    struct slice rules = slice_of(plan->change.added_rules);
    put_file_option(out, "Recorder file", &plan->startup.ring);
    put_file_option(out, "Output", &plan->startup.output);
    put_file_option(out, "Exception output", &plan->startup.exception_output);
    if (plan->startup.buffer_size)
        sink_printf(out, "Each thread keeps at least %ju bytes.\n",
                    (uintmax_t)plan->startup.buffer_size);
    if (settings->drop_when_full)
        sink_text(out, "Writers drop events if the output falls behind.\n");
    if (plan->change.suspension == SUSPENSION_SET)
        sink_text(out, "Tracing starts suspended.\n");
    if (settings->thread_start_count)
        sink_printf(out,
                    "Each thread's counter starts at %d; it records while that is 0 or more.\n",
                    settings->thread_start_count);
    if (slice_contains(rules, "sleeptime"))
        sink_printf(out, "The sleep action lasts %u ms.\n", settings->sleep_ms);
    if (settings->trigger_count)
        sink_printf(out, "Trigger clauses: %u\n", settings->trigger_count);
}

static enum status explain(struct start_plan *plan, const module_list *catalog, const char *options)
{
    view_list modules = {0};
    for (size_t i = 0; i < catalog->count; i++) {
        const struct module *module = catalog->items[i];
        if (catalog_find(catalog, module->name) == module)
            *VECTOR_PUSH(modules) =
                (struct module_view){module->name, module->definitions.items,
                                     module->definitions.count, module->auxiliary};
    }
    if (!options_fit(&modules, &plan->change, slice_of(options))) {
        free(modules.items);
        return reject_options(slice_of(options), &plan->change.complaint);
    }
    struct sink out = sink_growing();
    struct totals totals = {0};
    for (size_t i = 0; i < modules.count; i++)
        put_module(&out, &modules.items[i], plan, &totals);
    if (modules.count > 0) {
        sink_printf(&out, "%zu selected, %zu more on by default, %zu switched off.\n",
                    totals.selected, totals.by_default, totals.switched_off);
        notice_unmatched(&modules, &plan->change, "matches nothing in these definitions");
    } else {
        say("the options are well formed; add --defs to see what they select");
    }
    put_settings(&out, plan);
    put_requested_listings(&out, &plan->change);
    free(modules.items);
    return print_and_free(&out);
}

static enum status run(struct operands operands)
{
    static struct start_plan plan;
    if (operands.count != 1)
        return wrong_usage("give one string of options, in quotes");
    if (plan_start(&plan, operands.words[0], true) != STATUS_DONE)
        return STATUS_USAGE;
    struct trace trace;
    enum status status = open_definitions(&trace);
    if (status == STATUS_DONE)
        status = explain(&plan, &trace.model.catalog, operands.words[0]);
    return close_traces(&trace, status);
}

const struct command explain_command = {
    .name = "explain",
    .operands = "OPTIONS --defs PATH",
    .summary = "List what an option string selects, and flag what matches nothing",
    .details = "A .dat file has no Group= names; give the .tdf files to explain those.",
    .example = "tdftrace explain 'print=app{entry;exit}' --defs app.tdf",
    .flags = {definition_flags},
    .run = run,
};
