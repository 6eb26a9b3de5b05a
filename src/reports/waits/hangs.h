/* Someone who asks for a dump usually suspects a hang, so its verdict says what that looks like. */
#ifndef TDFT_REPORTS_WAITS_HANGS_H
#define TDFT_REPORTS_WAITS_HANGS_H

#include "reports/common/report.h"

/* Gives each verdict of a requested javacore at most one more sentence, with its evidence. */
void describe_hangs(struct section *section, const struct scene *scene);

#endif
