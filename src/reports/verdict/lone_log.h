/* The verdict on a JVM of which only verbose GC logs were sent. */
#ifndef TDFT_REPORTS_VERDICT_LONE_LOG_H
#define TDFT_REPORTS_VERDICT_LONE_LOG_H

#include "reports/verdict/inquiry.h"

void judge_lone_log(const struct inquiry *inquiry);

#endif
