#include "options/unmatched.h"

#include "template/pairing.h"

static bool can_be_tested(const struct condition *condition,
                          const struct tdft_definition *definition)
{
    return condition->on_duration ? opens_span(definition) || closes_span(definition)
                                  : condition_finds_argument(condition, definition);
}

bool demand_is_met_by(const struct demand *demand, const struct module_view *module)
{
    for (size_t id = 0; id < module->count; id++) {
        if (selector_matches(&demand->selector, module, id) &&
            (!demand->condition || can_be_tested(demand->condition, &module->definitions[id])))
            return true;
    }
    return false;
}

const char *demand_subject(const struct demand *demand)
{
    static const char *const subjects[] = {"", "the group ", "the condition of "};
    return subjects[demand->kind];
}

struct checker {
    demand_check *check;
    void *context;
};

/* A selector that names a component has its groups and condition checked by rules_fit. */
static void check_demands(const struct checker *checker, const struct selector *selector,
                          const struct clause *clause)
{
    struct demand demand = {DEMAND_SELECTOR, selector->text, *selector, NULL};
    if (!checker->check(&demand, checker->context))
        return;
    if (clause && clause->trigger.condition.orders && slice_is(selector->name, "all")) {
        demand =
            (struct demand){DEMAND_CONDITION, clause->text, *selector, &clause->trigger.condition};
        checker->check(&demand, checker->context);
    }
    for (struct slice rest = selector->groups; slice_is(selector->name, "all") && rest.size > 0;) {
        struct slice group = slice_trim(slice_take_until(&rest, ';'));
        demand = (struct demand){DEMAND_GROUP, group, *selector, NULL};
        demand.selector.groups = group;
        if (!is_type_group(group))
            checker->check(&demand, checker->context);
    }
}

static void visit_selector(const struct selector *selector, void *checker)
{
    check_demands(checker, selector, NULL);
}

static void visit_clause(const struct clause *clause, void *checker)
{
    check_demands(checker, &clause->selector, clause);
}

void check_selector_demands(const struct selector *selector, demand_check *check, void *context)
{
    visit_selector(selector, &(struct checker){check, context});
}

void check_rule_demands(struct slice rules, demand_check *check, void *context)
{
    rules_walk_apart(rules, visit_selector, visit_clause, &(struct checker){check, context});
}
