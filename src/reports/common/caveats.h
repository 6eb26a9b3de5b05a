/* The notes that any report gets about what its trace lacks. */
#ifndef TDFT_REPORTS_COMMON_CAVEATS_H
#define TDFT_REPORTS_COMMON_CAVEATS_H
#include "reports/common/report.h"

/* Events that a report would have used, and could not. */
struct shortfall {
    uint64_t minimal;
    uint64_t misfits;
    const char *misfit_label;
};

void note_shortfall(struct section *section, const struct report *report,
                    const struct shortfall *shortfall);

/* For a report with watches that found nothing. */
void explain_absence(struct section *section, const struct report *report,
                     const struct scene *scene);

/* What limits every figure of the trace. */
void note_limits_of_trace(struct section *section, const struct scene *scene);

#define HOW_TO_CHOOSE_A_JVM                                                                        \
    "For the figures of one, name its folder or its files; inside an archive, as in "              \
    "sent.zip/node1."

void note_several_jvms(struct section *section, const struct scene *scene);

#endif
