#include "analysis/enablement.h"

bool options_fit(const view_list *modules, struct change *change, struct slice options)
{
    for (size_t i = 0; i < modules->count; i++) {
        if (!change_fits(change, options, &modules->items[i]))
            return false;
    }
    return true;
}

struct matching {
    const view_list *modules;
    const struct change *change;
    const char *remark;
    size_t unmatched;
};

static void check_selector(const struct selector *selector, void *context)
{
    struct matching *matching = context;
    struct suggestion suggestion = suggestion_for(selector->name);
    for (size_t i = 0; i < matching->modules->count; i++) {
        const struct module_view *module = &matching->modules->items[i];
        if (selector_matches_any(selector, module))
            return;
        suggestion_consider(&suggestion, slice_of(module->name));
    }
    struct sink line = sink_growing();
    sink_printf(&line, "warning: '%.*s' %s", SLICE_ARGS(selector->text), matching->remark);
    if (suggestion.best.size > 0 && suggestion.distance > 0 && !slice_is(selector->name, "all"))
        sink_printf(&line, "; did you mean '%.*s'?", SLICE_ARGS(suggestion.best));
    matching->change->notice(sink_string(&line));
    matching->unmatched++;
    sink_free(&line);
}

size_t notice_unmatched(const view_list *modules, const struct change *change, const char *remark)
{
    struct matching matching = {modules, change, remark, 0};
    rules_walk(slice_of(change->added_rules), check_selector, &matching);
    return matching.unmatched;
}

struct group_search {
    const char *module;
    bool is_found;
};

static void look_for_groups(const struct selector *selector, void *context)
{
    struct group_search *search = context;
    /* The default rule for gclogger only adds a second copy of events that level 1 has anyway. */
    if (selector->kind == SELECT_GROUPS && !slice_is(selector->groups, "gclogger"))
        search->is_found |=
            slice_is(selector->name, "all") || slice_is(selector->name, search->module);
}

static enum enablement from_active_byte(unsigned active)
{
    if (active & (TDFT_TO_MAXIMAL | TDFT_TO_EXCEPTION))
        return ENABLED;
    return active & TDFT_TO_MINIMAL ? ENABLED_WITHOUT_ARGUMENTS : DISABLED;
}

static enum enablement from_options(const struct process *process, const struct module *module,
                                    size_t id)
{
    struct module_view view = {module->name, module->definitions.items, module->definitions.count,
                               false};
    unsigned char *active = allocate(view.count, 1);
    rules_reset(&view, active);
    rules_apply(slice_of(process->options), &view, active);
    enum enablement enablement = from_active_byte(active[id]);
    free(active);
    struct group_search search = {module->name, false};
    rules_walk(slice_of(process->options), look_for_groups, &search);
    return enablement == DISABLED && (search.is_found || !*process->options) ? ENABLEMENT_UNKNOWN
                                                                             : enablement;
}

enum enablement enablement_of(const struct process *process, const struct component *component,
                              const struct module *module, size_t id)
{
    if (!module || id >= module->definitions.count)
        return ENABLEMENT_UNKNOWN;
    if (!component || !component->active)
        return from_options(process, module, id);
    const struct tdft_definition *definition = &module->definitions.items[id];
    if (definition->obsolete)
        return OBSOLETE;
    if (definition->overhead > component->stored.overhead_limit)
        return COMPILED_OUT;
    return module->auxiliary ? ENABLED : from_active_byte(component->active[id]);
}
