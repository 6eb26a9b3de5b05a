#include "options/rules.h"

#include "options/methods.h"
#include "template/types.h"

unsigned char rules_first_byte(const struct module_view *module, size_t id)
{
    const struct tdft_definition *definition = &module->definitions[id];
    if (definition->type == TYPE_ASSERT)
        return definition->level == 1 ? TDFT_TO_MINIMAL : 0;
    /* Auxiliary events must reach the library, which picks their destinations. */
    return module->auxiliary ? TDFT_TO_PLATFORM : 0;
}

void rules_reset(const struct module_view *module, unsigned char *active)
{
    for (size_t id = 0; id < module->count; id++)
        active[id] = rules_first_byte(module, id);
}

struct application {
    const struct module_view *module;
    size_t first_id;
    size_t count;
    unsigned char *active; /* of those ids */
    enum option_key key;
};

static void apply_selector(const struct selector *selector, void *context)
{
    const struct application *application = context;
    unsigned bits = option_destination(application->key);
    bool clears = selector->negated || application->key == OPTION_NONE;
    for (size_t i = 0; i < application->count; i++) {
        unsigned char *byte = &application->active[i];
        if (selector_matches(selector, application->module, application->first_id + i))
            *byte = (unsigned char)(clears ? *byte & ~bits : *byte | bits);
    }
}

/* For the module of functions, methods= also means maximal=, so that it works after `none`. */
static bool next_rule_for(const struct module_view *module, struct slice *rules,
                          struct option *rule)
{
    while (rules->size > 0) {
        *rule = option_from_text(slice_take_line(rules));
        if (rule->key == OPTION_METHODS && module && strcmp(module->name, FUNCTIONS_COMPONENT) == 0)
            *rule = option_from_text(slice_of("maximal=" FUNCTIONS_COMPONENT));
        if (rule->value.size == 0)
            rule->value = slice_of("all");
        if (option_destination(rule->key))
            return true;
    }
    return false;
}

void rules_apply(struct slice rules, const struct module_view *module, unsigned char *active)
{
    for (struct option rule; next_rule_for(module, &rules, &rule);) {
        struct application application = {module, 0, module->count, active, rule.key};
        struct list clauses = list_of(rule.value);
        if (rule.key != OPTION_TRIGGER)
            selection_walk(rule.value, apply_selector, &application, NULL);
        for (struct clause clause; rule.key == OPTION_TRIGGER && clause_next(&clauses, &clause);)
            clause_arms(&clause, module, active);
    }
}

unsigned char rules_apply_to_one(struct slice rules, const struct module_view *module, size_t id,
                                 unsigned char active)
{
    for (struct option rule; next_rule_for(module, &rules, &rule);) {
        if (rule.key != OPTION_TRIGGER)
            selection_walk(rule.value, apply_selector,
                           &(struct application){module, id, 1, &active, rule.key}, NULL);
    }
    return active;
}

void rules_walk_apart(struct slice rules, selector_visitor *visit, clause_visitor *visit_clause,
                      void *context)
{
    for (struct option rule; next_rule_for(NULL, &rules, &rule);) {
        struct list clauses = list_of(rule.value);
        if (rule.key != OPTION_TRIGGER)
            selection_walk(rule.value, visit, context, NULL);
        for (struct clause clause; rule.key == OPTION_TRIGGER && clause_next(&clauses, &clause);) {
            if (visit_clause)
                visit_clause(&clause, context);
            else
                visit(&clause.selector, context);
        }
    }
}

void rules_walk(struct slice rules, selector_visitor *visit, void *context)
{
    rules_walk_apart(rules, visit, NULL, context);
}

struct fitting {
    const struct module_view *module;
    struct complaint *complaint;
    bool fits;
};

static void check_selector(const struct selector *selector, void *context)
{
    struct fitting *fitting = context;
    fitting->fits = fitting->fits && selector_fits(selector, fitting->module, fitting->complaint);
}

bool rules_fit(struct slice rules, const struct module_view *module, struct complaint *complaint)
{
    struct fitting fitting = {module, complaint, true};
    rules_walk(rules, check_selector, &fitting);
    for (struct option rule; next_rule_for(NULL, &rules, &rule);) {
        struct list clauses = list_of(rule.value);
        for (struct clause clause; rule.key == OPTION_TRIGGER && clause_next(&clauses, &clause);)
            fitting.fits = fitting.fits && clause_fits(&clause, module, complaint);
    }
    return fitting.fits;
}
