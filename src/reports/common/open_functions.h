/* The traced functions that threads were in, from the ledgers, which outlive the calls' events. */
#ifndef TDFT_REPORTS_COMMON_OPEN_FUNCTIONS_H
#define TDFT_REPORTS_COMMON_OPEN_FUNCTIONS_H

#include "reports/common/report.h"

void add_open_functions(const struct scene *scene, struct section *section);

/* Such as "leaf, walk x128, (not known) x744, main". Null if there are none. */
const char *spelled_open_functions(struct section *section, const struct thread *thread);

#endif
