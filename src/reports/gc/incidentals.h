/* A failed allocation or a resize may be in several sources, of which none has them all. */
#ifndef TDFT_REPORTS_GC_INCIDENTALS_H
#define TDFT_REPORTS_GC_INCIDENTALS_H

#include "model/gc_pause.h"

/*
 * Adds those of one trace that `all` does not have yet. The others only give the name of their
 * space. Both lists may change their order.
 */
void add_new_incidentals(gc_incidental_list *all, gc_incidental_list *traced, bool share_clock);

/* Drops a failure without a size where another record has it with one. They are in time order. */
void drop_sizeless_copies(gc_incidental_list *all);

#endif
