/* What a clue means, for a reader who does not know the JVM's codes. */
#ifndef TDFT_REPORTS_VERDICT_CLUE_WORDS_H
#define TDFT_REPORTS_VERDICT_CLUE_WORDS_H

#include "reports/common/section.h"
#include "reports/verdict/clues.h"

/* The event's own message, where that is plain enough. It lives as long as the section. */
const char *words_of_clue(struct section *section, const struct clue *clue);

#endif
