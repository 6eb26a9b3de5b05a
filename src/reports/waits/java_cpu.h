/* CPU time by thread, from the totals that javacores give. */
#ifndef TDFT_REPORTS_WAITS_JAVA_CPU_H
#define TDFT_REPORTS_WAITS_JAVA_CPU_H

#include "reports/common/section.h"
#include "reports/waits/java_series.h"

/* Adds the tables, and a finding for each series. */
void report_java_cpu(struct section *section, const struct java_series *all, size_t count);

#endif
