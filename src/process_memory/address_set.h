/* The addresses that a walk has met, so that it ends at a cycle. */
#ifndef TDFT_PROCESS_MEMORY_ADDRESS_SET_H
#define TDFT_PROCESS_MEMORY_ADDRESS_SET_H

#include "base/memory.h"

/* A zeroed one is empty. */
struct address_set {
    struct seen_address *table;
    struct arena arena;
};

/* False if it was there already. */
bool address_set_add(struct address_set *set, uint64_t address);
void address_set_free(struct address_set *set);

#endif
