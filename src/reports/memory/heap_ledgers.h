/* What the mem probe itself counted, for when the events no longer tell the whole run. */
#ifndef TDFT_REPORTS_MEMORY_HEAP_LEDGERS_H
#define TDFT_REPORTS_MEMORY_HEAP_LEDGERS_H

#include "reports/common/report.h"
#include "reports/memory/heap_blocks.h"

/* False unless the whole run is asked about, and the ledger lasted to its end. */
bool has_heap_ledger(const struct scene *scene, const struct process *process);

/* Whether some of the probe's events were overwritten or lost. */
bool has_outlived_events(const struct scene *scene, const struct process *process);

/* Adds the process's counts. The peak is that of the process with the highest. */
void take_heap_ledger(struct heap_blocks *heap, const struct process *process, bool was_replaced);

/* Allocations and frees that the probe could not count. */
uint64_t missed_by_ledgers(const struct scene *scene);

/* On how far the figures from ledgers can be trusted. */
void add_ledger_notes(const struct scene *scene, struct section *section);

/* On stacks that were cut for lack of room, which events and ledgers share. */
void add_shortage_note(const struct model *model, struct section *section);

#endif
