/* What text and the page both say of a verdict. The results are not escaped. */
#ifndef TDFT_VIEWS_VERDICT_WORDS_H
#define TDFT_VIEWS_VERDICT_WORDS_H

#include "reports/common/section.h"

/* Such as "Incident 2: crash (shown)". */
void put_verdict_title(struct sink *out, const struct section *section,
                       const struct verdict *verdict);
/* Its process, time and thread; maybe nothing. */
void put_verdict_place(struct sink *out, const struct section *section,
                       const struct verdict *verdict);
/* The file's own name, with the line or the time. */
void put_evidence_place(struct sink *out, const struct evidence *evidence);
const char *title_of_stack(const struct verdict *verdict);
/* For an event: its time of day alone. */
void put_evidence_time(struct sink *out, const struct evidence *evidence);

#endif
