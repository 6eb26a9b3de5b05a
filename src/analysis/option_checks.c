#include "analysis/option_checks.h"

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
