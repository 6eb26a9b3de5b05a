#include "reports/memory/address_space.h"

/* The items from `first` up to `end`. */
struct stretch {
    size_t first;
    size_t end;
};

static size_t first_ending_after(const address_space *space, uint64_t address)
{
    size_t low = 0;
    for (size_t high = space->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (space->items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void insert(address_space *space, size_t index, struct address_range range)
{
    size_t following = space->count - index;
    VECTOR_EXTEND(*space, space->count + 1);
    memmove(&space->items[index + 1], &space->items[index], following * sizeof range);
    space->items[index] = range;
}

/* Gives the index of the first item that then lies at or above the address. */
static size_t split_at(address_space *space, uint64_t address)
{
    size_t index = first_ending_after(space, address);
    if (index == space->count || space->items[index].start >= address)
        return index;
    insert(space, index, space->items[index]);
    space->items[index].end = space->items[index + 1].start = address;
    return index + 1;
}

static struct stretch isolate(address_space *space, struct address_range range)
{
    size_t first = split_at(space, range.start);
    return (struct stretch){first, range.end > range.start ? split_at(space, range.end) : first};
}

static void add_found(struct found_bytes *found, const struct address_range *item)
{
    found->mapped += item->end - item->start;
    found->committed += item->is_committed ? item->end - item->start : 0;
}

struct found_bytes space_unmap(address_space *space, struct address_range range)
{
    struct found_bytes found = {0};
    struct stretch inside = isolate(space, range);
    size_t kept = inside.first;
    for (size_t i = inside.first; i < inside.end; i++) {
        if (space->items[i].serial > range.serial)
            space->items[kept++] = space->items[i];
        else
            add_found(&found, &space->items[i]);
    }
    if (kept < inside.end)
        memmove(&space->items[kept], &space->items[inside.end],
                (space->count - inside.end) * sizeof range);
    space->count -= inside.end - kept;
    return found;
}

struct found_bytes space_map(address_space *space, struct address_range range)
{
    struct found_bytes found = space_unmap(space, range);
    if (range.end > range.start)
        insert(space, first_ending_after(space, range.start), range);
    return found;
}

struct found_bytes space_commit(address_space *space, struct address_range range)
{
    struct found_bytes found = {0};
    struct stretch inside = isolate(space, range);
    for (size_t i = inside.first; i < inside.end; i++) {
        add_found(&found, &space->items[i]);
        space->items[i].is_committed = range.is_committed;
    }
    return found;
}
