#include "process_memory/address_set.h"

#include "base/hash.h"

struct seen_address {
    uint64_t address;
    UT_hash_handle hh;
};

bool address_set_add(struct address_set *set, uint64_t address)
{
    struct seen_address *seen;
    HASH_FIND(hh, set->table, &address, sizeof address, seen);
    if (seen)
        return false;
    seen = arena_allocate(&set->arena, sizeof *seen);
    seen->address = address;
    HASH_ADD(hh, set->table, address, sizeof address, seen);
    return true;
}

void address_set_free(struct address_set *set)
{
    HASH_CLEAR(hh, set->table);
    arena_free(&set->arena);
}
