#include "decoders/openj9/entries.h"

enum {
    MODULE_NAME_LIMIT = 1024,
    /* A snap can catch a thread writing over its ring's oldest entries. That is no damage. */
    RING_FRAYED_SIZE = 1024,
};

enum step {
    STEP_ENTRY,
    STEP_ZERO,
    STEP_RUNS_OUT,
    STEP_GARBLED
};

bool is_timer_wrap(const uint8_t bytes[TRC_MARKER_SIZE])
{
    return bytes[0] == 0 && bytes[1] == 0 && bytes[2] == 0 && bytes[7] == TRC_MARKER_SIZE;
}

static inline bool classify(const struct walk *walk, struct entry *entry)
{
    const uint8_t *bytes = walk->bytes + entry->start;
    if (entry->size == TRC_MARKER_SIZE) {
        entry->kind = is_timer_wrap(bytes) ? ENTRY_TIMER_WRAP : ENTRY_LOST;
        return bytes[0] == 0 && bytes[1] <= 1 && bytes[2] == 0;
    }
    if (entry->size <= TRC_EVENT_OVERHEAD)
        return false;
    entry->kind = ENTRY_EVENT;
    uint32_t name_size = load32(bytes + TRC_NAME_SIZE_AT, walk->big_endian);
    return name_size > 0 && name_size <= MODULE_NAME_LIMIT &&
           name_size + TRC_EVENT_OVERHEAD <= entry->size && bytes[TRC_NAME_AT] >= ' ';
}

/* Looks at the entry that ends just before `end`. */
static inline enum step step_back(const struct walk *walk, size_t end, struct entry *entry)
{
    const uint8_t *bytes = walk->bytes;
    size_t size = bytes[end - 1];
    if (size == 0)
        return STEP_ZERO;
    if (size == TRC_LONG_EVENT_MARK) {
        if (end < 5)
            return STEP_RUNS_OUT;
        if (bytes[end - 4] != 0 || bytes[end - 3] != 0)
            return STEP_GARBLED;
        size = (size_t)bytes[end - 2] << 8 | bytes[end - 5];
        end -= 4;
    }
    /* A ring's very first byte is where the next entry may already have begun. */
    if (size + walk->is_ring > end)
        return STEP_RUNS_OUT;
    entry->start = (uint32_t)(end - size);
    entry->size = (uint16_t)size;
    if (!walk->is_ring && entry->start < walk->boundary && entry->start != 0)
        return STEP_RUNS_OUT;
    return classify(walk, entry) ? STEP_ENTRY : STEP_GARBLED;
}

/* The end of the next event that lies wholly between `floor` and `end`, or `floor`. */
static size_t resynchronise(const struct walk *walk, size_t end, size_t floor)
{
    struct entry entry;
    while (end > floor && (step_back(walk, end, &entry) != STEP_ENTRY ||
                           entry.kind != ENTRY_EVENT || entry.start < floor))
        end--;
    return end;
}

static uint64_t counter_of(const struct walk *walk, const struct entry *entry)
{
    return (uint64_t)entry->high << 32 |
           load32(walk->bytes + entry->start + TRC_ENTRY_WORD_AT, walk->big_endian);
}

/* Whether the walk cannot end at `end` unless bytes were overwritten. */
static bool is_early_end(const struct walk *walk, size_t end, enum step step)
{
    if (step == STEP_ZERO && end == walk->boundary + 1)
        return false;
    if (walk->is_ring && end <= walk->boundary)
        return end > RING_FRAYED_SIZE && step != STEP_RUNS_OUT;
    /* The rest of an entry whose start is gone holds no whole event. */
    return step != STEP_RUNS_OUT || resynchronise(walk, end - 1, walk->boundary) > walk->boundary;
}

/* Where a walk can go on. Any byte can pass for the first event's length, so that is left out. */
static size_t find_footing(const struct walk *walk, size_t end, size_t floor)
{
    struct entry doubtful = {.start = (uint32_t)floor};
    end = resynchronise(walk, end, floor);
    if (end > floor)
        step_back(walk, end, &doubtful);
    return doubtful.start;
}

/*
 * Entries do not name their thread, so a stretch from another record looks like this one's. Of
 * those before a fault, only the run that the header vouches for is kept, less the one that touches
 * it.
 */
static size_t count_vouched_for(const struct walk *walk, const entry_list *entries)
{
    bool is_vouched_for =
        entries->count > 0 &&
        (walk->ends_anywhere || (uint32_t)counter_of(walk, entries->items) == walk->newest_low);
    return is_vouched_for ? entries->count - 1 : 0;
}

/* At each fault. Returns the high word of the counter where the entries that are left end. */
static uint32_t drop_doubtful(const struct walk *walk, entry_list *entries, size_t *vouched_for)
{
    if (*vouched_for == SIZE_MAX)
        *vouched_for = count_vouched_for(walk, entries);
    entries->count = *vouched_for;
    return entries->count > 0 ? entries->items[entries->count - 1].high : walk->high;
}

void walk_entries(struct walk *walk, entry_list *entries)
{
    size_t floor = walk->is_ring ? 0 : walk->boundary;
    size_t end = walk->ends_anywhere ? find_footing(walk, walk->size, floor) : walk->size;
    uint32_t high = walk->high;
    bool has_skipped = false;
    size_t vouched_for = SIZE_MAX; /* until the first fault */
    entries->count = 0;
    walk->ending = WALK_JOINED;
    while (end > floor) {
        struct entry entry = {0};
        enum step step = step_back(walk, end, &entry);
        if (step != STEP_ENTRY) {
            walk->ending = step == STEP_ZERO ? WALK_AT_SENTINEL : WALK_BROKE_OFF;
            if (!is_early_end(walk, end, step))
                return;
            high = drop_doubtful(walk, entries, &vouched_for);
            walk->is_garbled = has_skipped = true;
            walk->garbled_at = end - 1;
            /* In a ring that may never have wrapped, what lies before the boundary is stale. */
            floor = end > walk->boundary ? walk->boundary : floor;
            end = find_footing(walk, end - 1, floor);
            continue;
        }
        end = entry.start;
        if (entry.kind == ENTRY_TIMER_WRAP) {
            high = load32(walk->bytes + entry.start + TRC_ENTRY_WORD_AT, walk->big_endian);
            continue;
        }
        entry.high = entry.start < floor && !walk->is_ring ? walk->carried_high : high;
        /* The skipped bytes may have held a timer wrap. */
        if (has_skipped && entries->count > 0 &&
            counter_of(walk, &entry) > counter_of(walk, &entries->items[entries->count - 1]))
            entry.high = --high;
        has_skipped = false;
        VECTOR_APPEND(*entries, entry);
        walk->ending = WALK_JOINED;
    }
}
