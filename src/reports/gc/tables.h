/* The gc report's tables and charts, over the pauses of all JVMs. */
#ifndef TDFT_REPORTS_GC_TABLES_H
#define TDFT_REPORTS_GC_TABLES_H

#include "model/gc_pause.h"
#include "reports/common/section.h"

/* The pauses are in order of time. */
void add_pause_tables(struct section *section, const gc_pause_list *pauses,
                      const gc_incidental_list *incidentals);
void add_gc_charts(struct section *section, const gc_pause_list *pauses);

#endif
