#include "reports/memory/mapped_ranges.h"

/* The items from `first` up to `end`. */
struct stretch {
    size_t first;
    size_t end;
};

static size_t first_ending_after(const mapped_ranges *ranges, uint64_t address)
{
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void insert(mapped_ranges *ranges, size_t index, struct address_range range)
{
    size_t following = ranges->count - index;
    VECTOR_EXTEND(*ranges, ranges->count + 1);
    memmove(&ranges->items[index + 1], &ranges->items[index], following * sizeof range);
    ranges->items[index] = range;
}

/* Gives the index of the first item that then lies at or above the address. */
static size_t split_at(mapped_ranges *ranges, uint64_t address)
{
    size_t index = first_ending_after(ranges, address);
    if (index == ranges->count || ranges->items[index].start >= address)
        return index;
    insert(ranges, index, ranges->items[index]);
    ranges->items[index].end = ranges->items[index + 1].start = address;
    return index + 1;
}

static struct stretch isolate(mapped_ranges *ranges, struct address_range range)
{
    size_t first = split_at(ranges, range.start);
    return (struct stretch){first, range.end > range.start ? split_at(ranges, range.end) : first};
}

static uint64_t committed_in(const struct address_range *item)
{
    return item->is_committed ? item->end - item->start : 0;
}

/* Also takes the item off its owner's count. */
static void take_found(struct found_bytes *found, const struct address_range *item)
{
    found->mapped += item->end - item->start;
    found->committed += committed_in(item);
    item->owner->committed -= committed_in(item);
}

struct found_bytes ranges_unmap(mapped_ranges *ranges, struct address_range range)
{
    struct found_bytes found = {0};
    struct stretch inside = isolate(ranges, range);
    size_t kept = inside.first;
    for (size_t i = inside.first; i < inside.end; i++) {
        if (ranges->items[i].serial > range.serial)
            ranges->items[kept++] = ranges->items[i];
        else
            take_found(&found, &ranges->items[i]);
    }
    if (kept < inside.end)
        memmove(&ranges->items[kept], &ranges->items[inside.end],
                (ranges->count - inside.end) * sizeof range);
    ranges->count -= inside.end - kept;
    return found;
}

struct found_bytes ranges_map(mapped_ranges *ranges, struct address_range range)
{
    struct found_bytes found = ranges_unmap(ranges, range);
    if (range.end > range.start)
        insert(ranges, first_ending_after(ranges, range.start), range);
    range.owner->committed += committed_in(&range);
    return found;
}

struct found_bytes ranges_commit(mapped_ranges *ranges, struct address_range range)
{
    struct found_bytes found = {0};
    struct stretch inside = isolate(ranges, range);
    for (size_t i = inside.first; i < inside.end; i++) {
        take_found(&found, &ranges->items[i]);
        ranges->items[i].is_committed = range.is_committed;
        ranges->items[i].owner->committed += committed_in(&ranges->items[i]);
    }
    return found;
}

struct range_owner *ranges_owner_from(const mapped_ranges *ranges, uint64_t address)
{
    size_t index = first_ending_after(ranges, address);
    return index < ranges->count ? ranges->items[index].owner : NULL;
}
