/* Figures for the gc report's sentences. Each text lives as long as the section. */
#ifndef TDFT_REPORTS_GC_WORDS_H
#define TDFT_REPORTS_GC_WORDS_H

#include "model/gc_pause.h"
#include "reports/common/section.h"

/* For a format string. */
#define HOW_TO_LOG "-Xverbosegclog:gc.%%pid.%%seq.xml,5,10000 keeps hours of collections."

/* Always rounded, so that the sizes in one sentence can be compared. */
const char *spelled_size(struct section *section, double bytes);
/* To the second, with its zone. */
const char *spelled_moment(struct section *section, int64_t time_ns, bool is_local);
/* Such as "allocation of 24 bytes failed in the space 'Flat'". */
const char *spelled_refusal(struct section *section, const struct gc_incidental *refusal);

#endif
