/* A native program that died of an allocation that it was refused. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_MEMORY_H
#define TDFT_REPORTS_VERDICT_NATIVE_MEMORY_H

#include "reports/verdict/inquiry.h"

/*
 * After the verdict is written. A crash that follows straight from a failed allocation is put down
 * to that, and any other fault of that thread gets the failure as evidence.
 */
void consider_failed_allocations(const struct inquiry *inquiry);

#endif
