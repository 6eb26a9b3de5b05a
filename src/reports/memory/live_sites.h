/* Whose the live blocks are: the program's call sites first, then what libraries keep. */
#ifndef TDFT_REPORTS_MEMORY_LIVE_SITES_H
#define TDFT_REPORTS_MEMORY_LIVE_SITES_H

#include "reports/memory/blind_spots.h"
#include "reports/memory/heap_blocks.h"

#define NO_ROOM_FOR_STACK "(no room for the stack)"

struct name *site_at(struct heap_blocks *heap, const struct code_place *place);

/* Only the probes can tell what a library keeps. */
void add_live_sites(const struct heap_blocks *heap, enum free_record frees, bool is_probed,
                    struct section *section);

#endif
