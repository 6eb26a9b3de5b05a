/* What the incidents of one JVM say about each other. */
#ifndef TDFT_REPORTS_VERDICT_NEIGHBOURS_H
#define TDFT_REPORTS_VERDICT_NEIGHBOURS_H

#include "reports/verdict/inquiry.h"

/* Ties each Snap without a reason of its own to a fault close by. Takes all the inquiries. */
void consult_neighbours(const struct inquiry *inquiries, size_t count);

/* Once the verdicts are in their last order. */
void mark_recurrences(struct section *section, const struct scene *scene);

#endif
