/* How much address space was reserved, released, committed and decommitted. */
#ifndef TDFT_REPORTS_MEMORY_VIRTUAL_MEMORY_H
#define TDFT_REPORTS_MEMORY_VIRTUAL_MEMORY_H

#include "model/message.h"
#include "reports/common/section.h"
#include "reports/memory/mapping_sites.h"

enum virtual_operation {
    RESERVE,
    RELEASE,
    COMMIT,
    DECOMMIT,
    UNMAP_UNKNOWN,
    VIRTUAL_OPERATION_COUNT
};

/* A zeroed one is empty. */
struct virtual_memory {
    uint64_t calls[VIRTUAL_OPERATION_COUNT];
    double bytes[VIRTUAL_OPERATION_COUNT];
    VECTOR(mapped_ranges) mapped;          /* by process */
    VECTOR(struct mapping_call) under_way; /* by thread */
    struct mapping_sites sites;
    uint64_t page_size;
    uint64_t serial;
};

/* A call that changed nothing is not counted. */
void virtual_count(struct virtual_memory *memory, enum virtual_operation operation, uint64_t bytes);

void virtual_feed(struct virtual_memory *memory, const struct event *event,
                  const struct value *values);
void virtual_note_loss(struct virtual_memory *memory, const struct event *loss);

/* Releases all that it has mapped. */
void virtual_end_process(struct virtual_memory *memory, const struct process *process);

void add_virtual_memory(const struct virtual_memory *memory, struct section *section);
void virtual_memory_free(struct virtual_memory *memory);

#endif
