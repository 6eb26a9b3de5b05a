/*
 * Ties a crash to a block that had been freed. Both add to a verdict that has its first sentence.
 */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_FREED_H
#define TDFT_REPORTS_VERDICT_NATIVE_FREED_H

#include "layout/crash_ledger.h"
#include "reports/verdict/inquiry.h"

/* For a crash inside the allocator. */
void tell_of_second_free(const struct inquiry *inquiry, const struct crash_cause *cause);
/* For one anywhere else: by the address of the fault, or else by the registers. */
void tell_of_freed_block(const struct inquiry *inquiry, const struct crash_cause *cause);

#endif
