/* What options select, and whether a trace could have held a tracepoint. */
#ifndef TDFT_ANALYSIS_ENABLEMENT_H
#define TDFT_ANALYSIS_ENABLEMENT_H

#include "options/configuration.h"
#include "reader/trace.h"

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

enum enablement {
    ENABLED,
    ENABLED_WITHOUT_ARGUMENTS,
    ENABLEMENT_UNKNOWN, /* OpenJ9's options name a group, and a .dat file has none */
    DISABLED,
    COMPILED_OUT,
    OBSOLETE,
};

/* As of the end of the trace. `component` may be null for a module that left no event. */
enum enablement enablement_of(const struct process *process, const struct component *component,
                              const struct module *module, size_t id);

#endif
