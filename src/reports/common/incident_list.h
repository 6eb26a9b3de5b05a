/* Verdicts as findings, and as one table where there are several. */
#ifndef TDFT_REPORTS_COMMON_INCIDENT_LIST_H
#define TDFT_REPORTS_COMMON_INCIDENT_LIST_H

#include "reports/common/section.h"

void list_incidents(struct section *section);

/* To the second, or to the millisecond where that is known. Nothing if it has no time. */
void put_verdict_time(struct sink *out, const struct verdict *verdict, bool has_ms);

/* From 1, as the table has it. */
static inline size_t number_of_verdict(const struct section *section, const struct verdict *verdict)
{
    return (size_t)(verdict - section->verdicts.items) + 1;
}

#endif
