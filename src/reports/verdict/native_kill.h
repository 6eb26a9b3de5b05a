/* A program that got SIGKILL: from the kernel for want of memory, or from outside. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_KILL_H
#define TDFT_REPORTS_VERDICT_NATIVE_KILL_H

#include "reports/verdict/inquiry.h"

/* Both apply only where `tdftrace run` compared the kernel's counts. */
bool try_oom_kill(const struct inquiry *inquiry, const struct segment_header *summary);
bool try_kill_from_outside(const struct inquiry *inquiry, const struct segment_header *summary);

/* Whether try_oom_kill applies. */
bool may_be_oom_kill(const struct process *process);

#endif
