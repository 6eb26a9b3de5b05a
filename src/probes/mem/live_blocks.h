/* Counts the live blocks by stack, in a ledger that outlasts their events. It keeps errno. */
#ifndef TDFT_PROBES_MEM_LIVE_BLOCKS_H
#define TDFT_PROBES_MEM_LIVE_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

/* All that is remembered of a block, packed into a word. 0 stands for an unknown block. */
typedef uint64_t block_facts;

/* After the allocation. Gives the number of its stack, which starts at `caller`, or else 0. */
uint32_t count_allocation(const void *block, size_t size, const void *caller);

/* Before the free, after which another thread may be given the same address. */
block_facts count_free(const void *block);

/* Takes that back, for a realloc that failed. */
void uncount_free(const void *block, block_facts facts);

void count_as_kept(const void *block);

#endif
