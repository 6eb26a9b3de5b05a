/* What is worth saying of one JVM's heap and pauses. */
#ifndef TDFT_REPORTS_GC_FINDINGS_H
#define TDFT_REPORTS_GC_FINDINGS_H

#include "reports/gc/javacore_history.h"

void add_jvm_findings(struct section *section, const struct scene *scene,
                      const struct gc_history *history, const listed_refusal_list *listed);

#endif
