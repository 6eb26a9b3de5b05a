/* Weighs what a JVM's trace and its javacore make of one incident, and writes the verdict. */
#ifndef TDFT_REPORTS_VERDICT_WEIGHING_H
#define TDFT_REPORTS_VERDICT_WEIGHING_H

#include "reports/verdict/inquiry.h"

void judge_jvm(struct inquiry *inquiry);

/* Its two steps. The opinion is one of the inquiry's own. */
const struct opinion *weigh_opinions(struct inquiry *inquiry);
void adopt_opinion(const struct inquiry *inquiry, const struct opinion *opinion);

#endif
