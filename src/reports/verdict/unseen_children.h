/* A clean end of a script says nothing of the children that the probes could not enter. */
#ifndef TDFT_REPORTS_VERDICT_UNSEEN_CHILDREN_H
#define TDFT_REPORTS_VERDICT_UNSEEN_CHILDREN_H

#include "reports/common/section.h"

/* Once the suspects are chosen. Adds a note, unless some verdict explains more. */
void note_unseen_children(struct section *section);

#endif
