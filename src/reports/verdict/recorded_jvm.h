/* The verdict on a JVM that our agent recorded. Unlike a Snap, the recording says how it ended. */
#ifndef TDFT_REPORTS_VERDICT_RECORDED_JVM_H
#define TDFT_REPORTS_VERDICT_RECORDED_JVM_H

#include "reports/verdict/inquiry.h"

void judge_recorded_jvm(struct inquiry *inquiry);

/* OpenJ9 writes a core by forking a child that kills itself, which the crash probe then sees. */
bool try_copy_of_jvm(const struct inquiry *inquiry);

#endif
