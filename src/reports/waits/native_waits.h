/* What the wait probe gives to the report on waits. */
#ifndef TDFT_REPORTS_WAITS_NATIVE_WAITS_H
#define TDFT_REPORTS_WAITS_NATIVE_WAITS_H

#include "reports/common/report.h"
#include "reports/waits/native_events.h"
#include "reports/waits/wait_sites.h"

size_t count_probed_for_waits(const struct model *model);

/* The probe's totals are of a whole run. Where this is false, its events are counted instead. */
bool can_use_wait_totals(const struct scene *scene, const struct process *process);

/* Adds tables, findings and notes of its own, and counts its waits in `sites`. */
void report_native_waits(struct section *section, const struct scene *scene,
                         const struct event_totals *events, struct wait_sites *sites);

#endif
