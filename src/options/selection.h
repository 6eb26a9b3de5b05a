/* Selections of tracepoints, such as {app{level3},!app.7}. */
#ifndef TDFT_OPTIONS_SELECTION_H
#define TDFT_OPTIONS_SELECTION_H

#include "options/syntax.h"

#include <tdftrace/generated.h>

/* All that matching needs to know of a module. */
struct module_view {
    const char *name;
    const struct tdft_definition *definitions;
    size_t count;
    bool auxiliary;
};

struct selector {
    struct slice text;
    struct slice name; /* a component, "all", or the name of a tracepoint */
    enum {
        SELECT_WHOLE,
        SELECT_LEVEL,
        SELECT_GROUPS,
        SELECT_IDS
    } kind;
    struct slice groups; /* separated by semicolons */
    uint64_t first;
    uint64_t last; /* the last id, or the highest level */
    bool reversed;
    bool negated;
    const char *warning; /* for `complain`, if part of the text has no effect */
};

typedef void selector_visitor(const struct selector *selector, void *context);

bool selector_parse(struct slice text, struct selector *selector, struct complaint *complaint);

/* Visits the selectors in order until it meets a fault. `visit` and `complaint` may be null. */
bool selection_walk(struct slice value, selector_visitor *visit, void *context,
                    struct complaint *complaint);

/* Whether it is one that every module has, such as "entry". */
bool is_type_group(struct slice group);

bool selector_matches(const struct selector *selector, const struct module_view *module, size_t id);

/* False if the selector names this module and asks for an id or a group that it lacks. */
bool selector_fits(const struct selector *selector, const struct module_view *module,
                   struct complaint *complaint);

/*
 * Whether the selection as a whole takes the tracepoint. One that begins with "!" starts from
 * all.
 */
bool selection_includes(struct slice value, const struct module_view *module, size_t id);

#endif
