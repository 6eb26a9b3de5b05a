/* The tables of failed allocations, resizes and other signs of pressure, over all JVMs. */
#ifndef TDFT_REPORTS_GC_PRESSURE_H
#define TDFT_REPORTS_GC_PRESSURE_H

#include "model/gc_pause.h"
#include "reports/common/section.h"

void add_pressure_tables(struct section *section, const gc_incidental_list *incidentals,
                         bool has_logs);

#endif
