/* Private memory for the probes' tables. A forked child finds it zeroed. All of it keeps errno. */
#ifndef TDFT_PROBES_STACKS_OWN_PAGES_H
#define TDFT_PROBES_STACKS_OWN_PAGES_H

#include <stddef.h>

/* Null on failure. */
void *map_own_pages(size_t size);
void unmap_own_pages(void *pages, size_t size);

/* What `*place` points to, which is mapped now if it is null. Threads may race for that. */
void *own_pages_at(void **place, size_t size);

#endif
