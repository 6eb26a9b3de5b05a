#include "model/code_map.h"

#include <stdlib.h>

void code_map_init(struct code_map *map)
{
    *map = (struct code_map){.lock = PTHREAD_MUTEX_INITIALIZER};
}

static int by_time_then_start(const void *left, const void *right)
{
    const struct mapping_record *a = &((const struct mapping *)left)->stored;
    const struct mapping_record *b = &((const struct mapping *)right)->stored;
    return a->since_ns != b->since_ns ? COMPARE(a->since_ns, b->since_ns)
                                      : COMPARE(a->start, b->start);
}

static int by_address_then_time(const void *left, const void *right)
{
    const struct code_name *a = left;
    const struct code_name *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address)
                                    : COMPARE(a->since_ns, b->since_ns);
}

void code_map_finish(struct code_map *map)
{
    VECTOR_SORT(map->mappings, by_time_then_start);
    /* Each segment of a recording repeats the mappings. */
    size_t kept = 0;
    for (size_t i = 0; i < map->mappings.count; i++) {
        struct mapping *mappings = map->mappings.items;
        if (kept == 0 || by_time_then_start(&mappings[kept - 1], &mappings[i]) != 0)
            mappings[kept++] = mappings[i];
    }
    map->mappings.count = kept;
    VECTOR_SORT(map->stored, by_address_then_time);
    VECTOR_SORT(map->first_release, by_address_then_time);
}

void code_map_free(struct code_map *map)
{
    HASH_CLEAR(hh, map->table);
    free(map->mappings.items);
    free(map->stored.items);
    free(map->first_release.items);
    free(map->places.items);
    arena_free(&map->arena);
}

/* What began at `since_ns` holds at `time_ns` if this is true. Either way it bounds the period. */
static bool has_begun(struct period *period, int64_t since_ns, int64_t time_ns)
{
    if (since_ns <= time_ns && since_ns > period->from_ns)
        period->from_ns = since_ns;
    if (since_ns > time_ns && since_ns <= period->to_ns)
        period->to_ns = since_ns - 1;
    return since_ns <= time_ns;
}

static struct mapping *mapping_at(struct code_map *map, uint64_t address, int64_t time_ns,
                                  struct period *period)
{
    struct mapping *found = NULL;
    for (size_t i = 0; i < map->mappings.count; i++) {
        const struct mapping_record *stored = &map->mappings.items[i].stored;
        if (address >= stored->start && address < stored->end &&
            has_begun(period, stored->since_ns, time_ns))
            found = &map->mappings.items[i];
    }
    return found;
}

static const struct code_name *name_at(const code_names *names, uint64_t address, int64_t time_ns,
                                       struct period *period)
{
    size_t low = 0;
    for (size_t high = names->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (names->items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct code_name *found = NULL;
    for (; low < names->count && names->items[low].address == address; low++) {
        if (has_begun(period, names->items[low].since_ns, time_ns))
            found = &names->items[low];
    }
    return found;
}

static void ask_namer(struct code_place *place, struct mapping *mapping, struct code_namer *namer)
{
    struct code_name *name = &place->name;
    name->object = mapping->path;
    name->since_ns = mapping->stored.since_ns;
    name->bias = mapping->stored.bias;
    if (!namer)
        return;
    enum naming naming = namer->name(namer, mapping, name->address - name->bias, &name->frames);
    if (naming != NAMING_WORKS && !place->is_settled)
        mapping->trouble = naming;
    place->is_settled |= naming == NAMING_WORKS;
}

static void work_out(struct code_map *map, struct code_namer *namer, struct code_place *place,
                     int64_t time_ns)
{
    uint64_t address = place->key - place->is_return;
    struct mapping *mapping = mapping_at(map, address, time_ns, &place->period);
    const struct code_name *stored = name_at(&map->stored, address, time_ns, &place->period);
    if (!stored)
        stored = name_at(&map->first_release, place->key, time_ns, &place->period);
    if (stored && (!mapping || stored->since_ns == mapping->stored.since_ns)) {
        place->name = *stored;
        place->is_settled = true;
    }
    place->name.address = address;
    /* Debug files may have been installed since a stripped object gave no name. */
    if (place->name.frames.count == 0 && mapping && *mapping->path)
        ask_namer(place, mapping, namer);
}

const struct code_place *code_map_find(struct code_map *map, struct code_namer *namer,
                                       struct code_address address, int64_t time_ns)
{
    pthread_mutex_lock(&map->lock);
    struct code_place *first;
    HASH_FIND(hh, map->table, &address.value, sizeof address.value, first);
    struct code_place *place = first;
    while (place &&
           (place->is_return != address.is_return || !period_holds(place->period, time_ns)))
        place = place->earlier;
    if (!place) {
        place = arena_allocate(&map->arena, sizeof *place);
        *place = (struct code_place){.index = map->places.count,
                                     .is_return = address.is_return,
                                     .period = ALL_TIME,
                                     .key = address.value};
        work_out(map, namer, place, time_ns);
        *VECTOR_PUSH(map->places) = place;
        if (first) {
            place->earlier = first->earlier;
            first->earlier = place;
        } else {
            HASH_ADD(hh, map->table, key, sizeof place->key, place);
        }
    }
    pthread_mutex_unlock(&map->lock);
    return place;
}
