/* The heavy part of a call tree, as a table. */
#ifndef TDFT_REPORTS_SPANS_TREE_TABLE_H
#define TDFT_REPORTS_SPANS_TREE_TABLE_H

#include "reports/common/section.h"

/* The tree must be finished. */
void add_tree_table(const struct call_tree *tree, struct section *section);

#endif
