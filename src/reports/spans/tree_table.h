/* The heavy part of a call tree, as a table. */
#ifndef TDFT_REPORTS_SPANS_TREE_TABLE_H
#define TDFT_REPORTS_SPANS_TREE_TABLE_H

#include "reports/common/section.h"

/* The tree must be finished. Light branches are kept only as far as they fill one screen. */
void add_tree_table(const struct call_tree *tree, bool keeps_light_branches,
                    struct section *section);

#endif
