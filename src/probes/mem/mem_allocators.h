/* The entry points that only some allocators have: delete, mallocx, tc_malloc and their kin. */
#ifndef TDFT_PROBES_MEM_MEM_ALLOCATORS_H
#define TDFT_PROBES_MEM_MEM_ALLOCATORS_H

/* Wraps those that this process has, once. */
void wrap_allocators(void);

#endif
