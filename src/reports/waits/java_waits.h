/* What javacores give to the report on waits. */
#ifndef TDFT_REPORTS_WAITS_JAVA_WAITS_H
#define TDFT_REPORTS_WAITS_JAVA_WAITS_H

#include "reports/common/report.h"
#include "reports/waits/wait_sites.h"

/* Adds tables, findings and notes of its own, and counts its waits in `sites`. */
void report_java_waits(struct section *section, const struct scene *scene,
                       struct wait_sites *sites);

#endif
