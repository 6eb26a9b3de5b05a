#include "analysis/enablement.h"

#include "analysis/delivery.h"
#include "analysis/doubts.h"
#include "base/text_search.h"
#include "model/definitions.h"
#include "options/history.h"
#include "options/rules.h"
#include "probes/common/probe_names.h"

enum {
    WITH_ARGUMENTS = TDFT_TO_MAXIMAL | TDFT_TO_EXCEPTION,
    RECORDED = WITH_ARGUMENTS | TDFT_TO_MINIMAL
};

static const char *const probe_names[] = {PROBE_NAMES};

/* COUNT_OF(probe_names) if the component is no probe's. */
static size_t probe_number(const char *component)
{
    struct slice name = slice_of(component);
    size_t number = slice_take_prefix(&name, "probe_") ? 0 : COUNT_OF(probe_names);
    while (number < COUNT_OF(probe_names) && !slice_is(name, probe_names[number]))
        number++;
    return number;
}

const char *probe_of(const char *component)
{
    size_t number = probe_number(component);
    return number < COUNT_OF(probe_names) ? probe_names[number] : NULL;
}

/* A probe's tracepoints look switched on even where its wrappers only pass calls through. */
static unsigned doubts_about_probe(const struct process *process, const char *component)
{
    uint64_t chosen;
    if (!process_component(process, component))
        return slice_starts_with(slice_of(component), "probe_") ? DOUBT_NOT_PROBED : 0;
    if (!probe_of(component))
        return 0;
    /* The first release did not store the choice. */
    if (!slice_to_decimal(slice_of(process_property(process, "probes")), &chosen))
        return DOUBT_PROBABLY_OFF;
    return chosen >> probe_number(component) & 1 ? 0 : DOUBT_NOT_PROBED;
}

const struct module *find_module(const struct process *process, const char *component)
{
    const struct component *used = process_component(process, component);
    if (used || process->lists_modules)
        return used ? used->module : NULL;
    return find_definitions(process, component);
}

/* What the active byte held during a period. */
struct states {
    unsigned always;
    bool was_on;
    bool was_off;
    bool lacked_arguments;
};

static void add_state(struct states *states, unsigned active)
{
    states->always &= active;
    states->was_on |= (active & RECORDED) != 0;
    states->was_off |= !(active & RECORDED);
    states->lacked_arguments |= (active & RECORDED) && !(active & WITH_ARGUMENTS);
}

static void replay_history(struct states *states, const struct process *process,
                           const struct module_view *module, size_t id, struct period period)
{
    struct slice rest = slice_of(process->history);
    unsigned char active = rules_first_byte(module, id);
    bool is_first = true;
    for (struct history_step step; history_next(&rest, &step); is_first = false) {
        int64_t time_ns = shifted_ns(step.time_ns, process->clock->base_ns);
        if (!is_first && time_ns > period.to_ns)
            break;
        if (!is_first && time_ns > period.from_ns)
            add_state(states, active);
        if (!step.is_known) {
            add_state(states, RECORDED);
            add_state(states, 0);
            return;
        }
        active = rules_apply_to_one(step.rules, module, id, active);
    }
    add_state(states, active);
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

/* A .dat file has no groups, so a rule that names one may have switched on anything. */
static bool can_replay_options(const struct process *process, const char *module)
{
    struct group_search search = {module, false};
    rules_walk(slice_of(process->options), look_for_groups, &search);
    return !search.is_found && *process->options;
}

static struct enablement from_states(const struct states *states, enum doubt if_off)
{
    unsigned doubts = states->lacked_arguments ? DOUBT_NO_ARGUMENTS : 0;
    if (states->was_off)
        doubts |= states->was_on ? DOUBT_SWITCHED : if_off;
    return (struct enablement){doubts, states->always};
}

/* Any -Xtrace option makes a JVM apply all of its default rules at once. */
static bool delays_level_2(const struct process *process)
{
    struct slice arguments = slice_of(process_property(process, "runtime_options"));
    return arguments.size > 0 && !has_line_starting(arguments, "-Xtrace");
}

/* The active byte without the JVM's own rule for level 2, which its header spells in capitals. */
static unsigned byte_at_startup(const struct process *process, const struct module_view *module,
                                size_t id)
{
    unsigned char active = rules_first_byte(module, id);
    for (struct slice rest = slice_of(process->options); rest.size > 0;) {
        struct slice rule = slice_take_line(&rest);
        if (!slice_equals(rule, slice_of("MAXIMAL=all{level2}")))
            active = rules_apply_to_one(rule, module, id, active);
    }
    return active;
}

static struct enablement from_options(const struct process *process,
                                      const struct module_view *module, size_t id)
{
    struct states states = {.always = RECORDED};
    add_state(&states, rules_apply_to_one(slice_of(process->options), module, id,
                                          rules_first_byte(module, id)));
    struct enablement enablement = from_states(
        &states, can_replay_options(process, module->name) ? DOUBT_OFF : DOUBT_PROBABLY_OFF);
    if (states.was_on && !(byte_at_startup(process, module, id) & RECORDED) &&
        delays_level_2(process))
        enablement.doubts |= DOUBT_OFF_AT_STARTUP;
    return enablement;
}

static struct enablement from_recorder(const struct component *component, size_t id,
                                       struct period period)
{
    struct module_view module = module_view_of(component->module);
    struct states states = {.always = RECORDED};
    if (module.definitions[id].overhead > component->stored.overhead_limit)
        return (struct enablement){.doubts = DOUBT_COMPILED_OUT};
    if (module.auxiliary)
        add_state(&states, TDFT_TO_MAXIMAL);
    else if (slice_of(component->process->history).size > 0)
        replay_history(&states, component->process, &module, id, period);
    else
        add_state(&states, component->active[id]);
    struct enablement enablement = from_states(&states, DOUBT_OFF);
    if (states.was_on && !is_delivered(component, id))
        enablement.doubts |= DOUBT_PROBABLY_OFF;
    /* The agent can listen only once the JVM has started. */
    if (states.was_on && component_is_of_jvm(component) && period.from_ns == INT64_MIN)
        enablement.doubts |= DOUBT_OFF_AT_STARTUP;
    return enablement;
}

struct enablement enablement_of(const struct process *process, const char *name, size_t id,
                                struct period period)
{
    const struct component *component = process_component(process, name);
    const struct module *module = find_module(process, name);
    unsigned probe_doubts = doubts_about_probe(process, name);
    if (probe_doubts == DOUBT_NOT_PROBED)
        return (struct enablement){.doubts = DOUBT_NOT_PROBED};
    /* An agent that found no .dat files lists only the components that had events. */
    bool lists_all = process->lists_modules && !process_is_recorded_jvm(process);
    if (!component && lists_all && !(process->omissions & OMITS_DAMAGED_PARTS))
        return (struct enablement){.doubts = DOUBT_NOT_LOADED};
    if (!module || id >= module->definitions.count ||
        (module->is_known && !module->definitions.items[id].format))
        return (struct enablement){.doubts = DOUBT_PROBABLY_OFF};
    if (module->definitions.items[id].obsolete)
        return (struct enablement){.doubts = DOUBT_OBSOLETE};
    struct module_view view = module_view_of(module);
    struct enablement enablement = component && component->active && id < component->stored.count
                                       ? from_recorder(component, id, period)
                                       : from_options(process, &view, id);
    if (!(enablement.doubts & DOUBTS_NEVER_ON))
        enablement.doubts |= probe_doubts;
    return enablement;
}
