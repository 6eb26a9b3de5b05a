/* Rules: accepted options, one to a line, applied in order to each module. */
#ifndef TDFT_OPTIONS_RULES_H
#define TDFT_OPTIONS_RULES_H

#include "options/option.h"
#include "options/trigger.h"

#define DEFAULT_RULE "maximal=all{level2}"

/* What a module's active bytes are before any rule. */
void rules_reset(const struct module_view *module, unsigned char *active);

void rules_apply(struct slice rules, const struct module_view *module, unsigned char *active);

/* The same two for one tracepoint, leaving triggers aside. */
unsigned char rules_first_byte(const struct module_view *module, size_t id);
unsigned char rules_apply_to_one(struct slice rules, const struct module_view *module, size_t id,
                                 unsigned char active);

/* False if a rule asks this module for something that it lacks. */
bool rules_fit(struct slice rules, const struct module_view *module, struct complaint *complaint);

/* Visits each selector, those of trigger clauses included. */
void rules_walk(struct slice rules, selector_visitor *visit, void *context);

/* The same, but a trigger's clause goes to a visitor of its own, if there is one. */
typedef void clause_visitor(const struct clause *clause, void *context);
void rules_walk_apart(struct slice rules, selector_visitor *visit, clause_visitor *visit_clause,
                      void *context);

#endif
