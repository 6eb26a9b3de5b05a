/* Stacks and ledgers: what probes keep among the metadata, where wrapping cannot reach it. */
#ifndef TDFT_RUNTIME_RING_LASTING_H
#define TDFT_RUNTIME_RING_LASTING_H

#include "layout/crash_ledger.h"
#include "layout/ledgers.h"

#include <stddef.h>
#include <stdint.h>

/* All but the last two are called under the recorder's lock. */
void lasting_reset(void);

/* Returns the stack's number, or 0 once stacks have had their share of the ring. */
uint32_t lasting_add_stack(void *const *frames, size_t count);

/* Returns a zeroed body that starts a cache line, or null once ledgers have had their share. */
void *lasting_add_ledger(enum ledger_kind kind, size_t size);

/* If crashes are being caught. Each later recording then starts with one. */
void lasting_reserve_crash_ledger(void);
/* Null if there is none. */
struct crash_ledger *lasting_crash_ledger(void);

/* How much of their share stacks or ledgers have had, whichever is more. It needs no lock. */
unsigned lasting_percent_used(void);

#endif
