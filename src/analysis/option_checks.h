/* Whether new options make sense for the modules that they will apply to. */
#ifndef TDFT_ANALYSIS_OPTION_CHECKS_H
#define TDFT_ANALYSIS_OPTION_CHECKS_H

#include "model/model.h"
#include "options/configuration.h"

typedef VECTOR(struct module_view) view_list;

/*
 * After change_apply: false, with the change's complaint, if a rule asks for what a module
 * lacks.
 */
bool options_fit(const view_list *modules, struct change *change, struct slice options);

/*
 * Gives the change's `notice` a line for each new selector that matches nothing. Returns how
 * many.
 */
size_t notice_unmatched(const view_list *modules, const struct change *change, const char *remark);

#endif
