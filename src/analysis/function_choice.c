#include "analysis/function_choice.h"

#include "options/history.h"
#include "options/methods.h"
#include "options/option.h"
#include "options/trigger.h"

struct choice {
    struct slice name; /* as patterns see it */
    bool is_by_methods;
    bool is_by_trigger; /* which no later methods= undoes */
};

static bool triggers_choose(struct slice value, struct slice name)
{
    struct list clauses = list_of(value);
    for (struct clause clause; clause_next(&clauses, &clause);) {
        if (clause.trigger.action != ACTION_JVM_ONLY &&
            pattern_matches(trigger_pattern(&clause.trigger), name))
            return true;
    }
    return false;
}

/* Returns whether the function is chosen after them. */
static bool apply_rules(struct choice *choice, struct slice rules)
{
    while (rules.size > 0) {
        struct option rule = option_from_text(slice_take_line(&rules));
        if (rule.key == OPTION_METHODS)
            choice->is_by_methods =
                patterns_choose(rule.value, choice->name, choice->is_by_methods);
        else if (rule.key == OPTION_TRIGGER)
            choice->is_by_trigger |= triggers_choose(rule.value, choice->name);
        else if (rule.key == OPTION_NONE && rule.value.size == 0)
            *choice = (struct choice){.name = choice->name};
    }
    return choice->is_by_methods || choice->is_by_trigger;
}

static bool process_chose_throughout(const struct process *process, struct slice name)
{
    struct choice choice = {.name = name};
    struct slice history = slice_of(process->history);
    if (history.size == 0)
        return apply_rules(&choice, slice_of(process->options));
    for (struct history_step step; history_next(&history, &step);) {
        if (!step.is_known || !apply_rules(&choice, step.rules))
            return false;
    }
    return true;
}

bool pattern_covers_function(struct slice pattern, const char *function)
{
    struct sink name = sink_growing();
    put_plain_name(&name, slice_of(function));
    bool matches = pattern_matches(pattern, sink_slice(&name));
    sink_free(&name);
    return matches;
}

bool was_chosen_throughout(const struct model *model, const char *function)
{
    struct sink name = sink_growing();
    put_plain_name(&name, slice_of(function));
    size_t tracing = 0;
    size_t choosing = 0;
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        const struct component *component = process_component(process, FUNCTIONS_COMPONENT);
        if (!component || !traces_functions(component))
            continue;
        tracing++;
        choosing += process_chose_throughout(process, sink_slice(&name));
    }
    sink_free(&name);
    return tracing > 0 && choosing == tracing;
}
