/* Another process's memory, in a core or alive. Any address may be absent, and any byte wrong. */
#ifndef TDFT_PROCESS_MEMORY_ADDRESS_SPACE_H
#define TDFT_PROCESS_MEMORY_ADDRESS_SPACE_H

#include "base/memory.h"

#include <sys/uio.h>

struct range {
    uint64_t start;
    uint64_t end;
};

/* Each kind puts this first in a structure of its own. */
struct address_space {
    /* Returns how many bytes there were before the first absent one. */
    size_t (*read)(struct address_space *space, uint64_t address, void *bytes, size_t size);
    /* Fills each copy from the same address, one after another. Null if memory stands still. */
    bool (*read_in_turn)(struct address_space *space, uint64_t address, const struct iovec copies[],
                         size_t count);
    /* The first part of `within` that may hold more than zeros. It is empty if none does. */
    struct range (*next_data)(struct address_space *space, struct range within);
    VECTOR(struct range) regions; /* those that are worth searching */
    unsigned pointer_size;
    bool big_endian;
    unsigned machine; /* as ELF numbers them */
};

static inline uint64_t range_size(struct range range)
{
    return range.end - range.start;
}

static inline bool space_is_live(const struct address_space *space)
{
    return space->read_in_turn;
}

bool space_read_all(struct address_space *space, uint64_t address, void *bytes, size_t size);

/* Appends a string without its NUL. False, with nothing appended, unless it is whole and text. */
bool space_read_text(struct address_space *space, uint64_t address, size_t limit, struct sink *out);

/* Sets the pointer size, byte order and machine. False if `start` is no ELF header. */
bool space_take_elf_header(struct address_space *space, struct slice start);

#endif
