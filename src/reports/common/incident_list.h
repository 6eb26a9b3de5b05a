/* Verdicts as findings, and as one table where there are several. */
#ifndef TDFT_REPORTS_COMMON_INCIDENT_LIST_H
#define TDFT_REPORTS_COMMON_INCIDENT_LIST_H

#include "reports/common/section.h"

void list_incidents(struct section *section);

/* To the second, or to the millisecond. Nothing if it is not known. */
void put_incident_time(struct sink *out, const struct incident *incident, bool has_ms);

#endif
