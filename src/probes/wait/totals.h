/* The count and length of all finished waits, by kind and stack. */
#ifndef TDFT_PROBES_WAIT_TOTALS_H
#define TDFT_PROBES_WAIT_TOTALS_H

#include "layout/wait_ledgers.h"

/* `stack` is a stored one's number, or 0. The books must be open. */
void add_to_totals(enum wait_kind kind, uint32_t stack, uint64_t length_ns);

#endif
