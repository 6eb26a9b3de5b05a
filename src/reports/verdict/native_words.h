/* What several rules for native programs say in the same way. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_WORDS_H
#define TDFT_REPORTS_VERDICT_NATIVE_WORDS_H

#include "reports/verdict/inquiry.h"

/* A verdict's text has at most two. */
bool has_room_for_sentence(const struct inquiry *inquiry);

void advise_memory_report(const struct inquiry *inquiry);

#endif
