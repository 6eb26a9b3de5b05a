/* Who holds the memory that is still mapped, and whether it grows. */
#ifndef TDFT_REPORTS_MEMORY_MAPPING_SITES_H
#define TDFT_REPORTS_MEMORY_MAPPING_SITES_H

#include "reports/memory/heap_figures.h"
#include "reports/memory/mapped_ranges.h"

/* A zeroed one is empty. */
struct mapping_sites {
    struct name_table by_caller;
};

/* `caller` may be null. */
struct range_owner *mapping_site_at(struct mapping_sites *sites, const struct process *process,
                                    const struct code_place *caller);

/* After a call that may have given one of those more. */
void note_mapping(struct range_owner *owner, int64_t steady_ns);

/* Call it after add_heap_figures, since it ranks its finding among the heap's. */
void add_mapping_sites(const struct mapping_sites *sites, const struct heap_record *record,
                       const struct scene *scene, struct section *section);

void mapping_sites_free(struct mapping_sites *sites);

#endif
