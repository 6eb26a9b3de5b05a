/* The packed codec: each record as its changes from an earlier one that is like it. */
#ifndef TDFT_LAYOUT_PACKING_H
#define TDFT_LAYOUT_PACKING_H

#include "layout/records.h"

enum {
    PACKING_SLOTS = 256,
    PACKING_TAIL_BITS = 11,
    PACKING_SLACK = 160, /* both buffers of unpack_records need this much room at the end */
};

/* The most bytes that `size` bytes of records can pack to. */
static inline size_t packed_bound(size_t size)
{
    return size + size / 2 + PACKING_SLACK;
}

/* The last record whose id is the same modulo the number of slots. */
struct packing_slot {
    uint32_t offset; /* of its payload */
    uint16_t size;
    uint16_t next_id; /* of the record after it */
};

/* Working memory, which is too large for the stack of a guard. It need not be zeroed. */
struct packing_tables {
    struct packing_slot slots[PACKING_SLOTS];
    uint32_t tails[1 << PACKING_TAIL_BITS]; /* where payloads are, by a hash of their last bytes */
};

/* What packing noticed on its way. */
struct packing_summary {
    bool has_notes;
    uint32_t highest_ticks;
};

/* Packs whole records until `enough` bytes of them are taken off `rest`. Returns the new end. */
uint8_t *pack_records(struct packing_tables *tables, struct slice *rest, size_t enough,
                      uint8_t *out, struct packing_summary *summary);

/* False unless the input gives exactly `size` bytes of whole records. */
bool unpack_records(struct slice packed, uint8_t *records, size_t size);

/* The same, as on a processor without wide vectors. */
uint8_t *pack_records_plainly(struct packing_tables *tables, struct slice *rest, size_t enough,
                              uint8_t *out, struct packing_summary *summary);
bool unpack_records_plainly(struct slice packed, uint8_t *records, size_t size);

static inline uint64_t checksum_stir(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15;
    return state ^ state >> 32;
}

/* Of the bytes of a block that follow its block_header. */
uint32_t block_checksum(struct slice bytes);

#endif
