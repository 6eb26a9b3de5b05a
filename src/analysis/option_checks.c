#include "analysis/option_checks.h"

#include "options/unmatched.h"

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

static bool notice_if_unmet(const struct demand *demand, void *context)
{
    struct matching *matching = context;
    struct suggestion suggestion = suggestion_for(demand->selector.name);
    for (size_t i = 0; i < matching->modules->count; i++) {
        const struct module_view *module = &matching->modules->items[i];
        if (demand_is_met_by(demand, module))
            return true;
        suggestion_consider(&suggestion, slice_of(module->name));
    }
    struct sink line = sink_growing();
    sink_printf(&line, "warning: %s'%.*s' %s", demand_subject(demand), SLICE_ARGS(demand->text),
                matching->remark);
    if (suggestion.best.size > 0 && suggestion.distance > 0 &&
        !slice_is(demand->selector.name, "all"))
        sink_printf(&line, "; did you mean '%.*s'?", SLICE_ARGS(suggestion.best));
    matching->change->notice(sink_string(&line));
    matching->unmatched++;
    sink_free(&line);
    return false;
}

size_t notice_unmatched(const view_list *modules, const struct change *change, const char *remark)
{
    struct matching matching = {modules, change, remark, 0};
    check_rule_demands(slice_of(change->added_rules), notice_if_unmet, &matching);
    return matching.unmatched;
}
