/* Finds the parts of options that no tracepoint answers to. Nothing here allocates. */
#ifndef TDFT_OPTIONS_UNMATCHED_H
#define TDFT_OPTIONS_UNMATCHED_H

#include "options/rules.h"

/* Something that at least one tracepoint should be. */
struct demand {
    enum {
        DEMAND_SELECTOR,
        DEMAND_GROUP,    /* one of the several that a selector unites */
        DEMAND_CONDITION /* one of the tracepoints must have what a trigger tests */
    } kind;
    struct slice text; /* the words that ask for it */
    struct selector selector;
    const struct condition *condition;
};

bool demand_is_met_by(const struct demand *demand, const struct module_view *module);

/* What the user is told of an unmet one, such as "group". */
const char *demand_subject(const struct demand *demand);

/* Looks for a module that meets the demand. If there is none, it says so and gives false. */
typedef bool demand_check(const struct demand *demand, void *context);

void check_selector_demands(const struct selector *selector, demand_check *check, void *context);
void check_rule_demands(struct slice rules, demand_check *check, void *context);

#endif
