#include "loader/object_search.h"

#include "base/atomic.h"
#include "base/pages.h"
#include "base/readable.h"
#include "loader/link_maps.h"

#include <string.h>
#include <sys/auxv.h>

enum {
    LASTING_LIMIT = 256,
    HINT_COUNT = 64,
    HINT_SPAN_BITS = 20,
    /* The list may change under a walk, which must end all the same. */
    LONGEST_LIST = 1 << 16
};

/* By position in the list. Threads that race here store the same values, and `end` last. */
static struct lasting_object {
    uintptr_t start;
    uintptr_t end;
    struct program_headers headers;
} lasting[LASTING_LIMIT];

/* The object that dlopen has loaded near an address, when that was last asked. */
static const struct link_map *hints[HINT_COUNT];

static uintptr_t page_of(uintptr_t address)
{
    return address & -(uintptr_t)SMALLEST_PAGE;
}

static bool is_header(uintptr_t page)
{
    const ElfW(Ehdr) *header = (const void *)page;
    return is_readable(header, sizeof *header) && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
           header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) <= SMALLEST_PAGE;
}

/* Of one that was linked for an address other than 0. Its hash table comes soon after. */
static uintptr_t find_displaced_header(const struct link_map *map)
{
    const void *table = dynamic_table(map, dynamic_value(map, DT_GNU_HASH) ? DT_GNU_HASH : DT_HASH);
    uintptr_t page = page_of((uintptr_t)table);
    for (; is_readable((const void *)page, 1); page -= SMALLEST_PAGE) {
        if (is_header(page))
            return page;
    }
    return 0;
}

static bool belong_to(struct program_headers headers, const struct link_map *map)
{
    for (size_t i = 0; i < headers.count; i++) {
        if (headers.items[i].p_type == PT_DYNAMIC)
            return map->l_addr + headers.items[i].p_vaddr == (uintptr_t)map->l_ld;
    }
    return headers.count > 0 && !map->l_ld;
}

static struct program_headers headers_at(uintptr_t page)
{
    const ElfW(Ehdr) *header = (const void *)page;
    return page ? (struct program_headers){(const void *)(page + header->e_phoff), header->e_phnum}
                : (struct program_headers){0};
}

static struct program_headers headers_of(const struct link_map *map)
{
    struct program_headers headers = {0};
    if (map == first_object())
        headers = (struct program_headers){(const void *)getauxval(AT_PHDR), getauxval(AT_PHNUM)};
    if (!belong_to(headers, map) && is_header(map->l_addr))
        headers = headers_at(map->l_addr);
    if (!belong_to(headers, map))
        headers = headers_at(find_displaced_header(map));
    return belong_to(headers, map) ? headers : (struct program_headers){0};
}

static bool holds(const struct object_place *place, uintptr_t address)
{
    return address >= place->start && address < place->end;
}

/* From its first segment to its last. With an `address`, only the unbroken part that is nearest. */
static struct object_place place_of(const struct link_map *map, struct program_headers headers,
                                    uintptr_t address)
{
    struct object_place place = {.map = map, .headers = headers};
    for (size_t i = 0; i < headers.count; i++) {
        const ElfW(Phdr) *header = &headers.items[i];
        uintptr_t start = map->l_addr + header->p_vaddr;
        if (header->p_type == PT_GNU_EH_FRAME)
            place.frame_index = (const void *)start;
        bool follows_gap = address && page_of(start) > page_of(place.end - 1) + SMALLEST_PAGE;
        if (header->p_type != PT_LOAD || (place.end && follows_gap && start > address))
            continue;
        if (!place.end || follows_gap)
            place.start = page_of(start);
        place.end = start + header->p_memsz;
    }
    return place;
}

static struct lasting_object recall(const struct link_map *map, size_t position)
{
    struct lasting_object *known = position < LASTING_LIMIT ? &lasting[position] : NULL;
    if (known && LOAD_ACQUIRE(known->end))
        return (struct lasting_object){
            LOAD_RELAXED(known->start),
            LOAD_RELAXED(known->end),
            {LOAD_RELAXED(known->headers.items), LOAD_RELAXED(known->headers.count)}};
    struct object_place whole = place_of(map, headers_of(map), 0);
    if (known) {
        STORE_RELAXED(known->start, whole.start);
        STORE_RELAXED(known->headers.items, whole.headers.items);
        STORE_RELAXED(known->headers.count, whole.headers.count);
        STORE_RELEASE(known->end, whole.end);
    }
    return (struct lasting_object){whole.start, whole.end, whole.headers};
}

static bool is_in_lasting(const struct link_map *map, size_t position, uintptr_t address,
                          struct object_place *place)
{
    struct lasting_object object = recall(map, position);
    if (address < object.start || address >= object.end)
        return false;
    /* The kernel maps these two, and lets other objects into the gaps between their segments. */
    bool has_gaps = position == 0 || is_loader(map);
    *place = place_of(map, object.headers, has_gaps ? address : 0);
    return holds(place, address);
}

static bool search_lasting(uintptr_t address, struct object_place *place)
{
    const struct link_map *last = last_lasting_object();
    const struct link_map *map = first_object();
    for (size_t position = 0; !is_in_lasting(map, position, address, place); position++) {
        if (map == last)
            return false;
        map = map->l_next;
    }
    return true;
}

/* Another thread's dlclose may have freed the entry, and the heap may have shrunk since. */
static bool copy_entry(const struct link_map *map, struct link_map *copy)
{
    if (!map || (uintptr_t)map % sizeof(void *) != 0 || !is_readable(map, sizeof *map))
        return false;
    copy->l_addr = LOAD_RELAXED(map->l_addr);
    copy->l_ld = LOAD_RELAXED(map->l_ld);
    copy->l_next = LOAD_RELAXED(map->l_next);
    copy->l_prev = LOAD_RELAXED(map->l_prev);
    return true;
}

/*
 * Code lies between an object's start and its dynamic section. So no object is touched but the one
 * that the caller is using, and which therefore stays.
 */
static bool spans(const struct link_map *entry, uintptr_t address)
{
    return address < (uintptr_t)entry->l_ld && (intptr_t)address >= (intptr_t)entry->l_addr;
}

static bool is_listed_around(const struct link_map *map, uintptr_t address)
{
    struct link_map entry;
    struct link_map before;
    return copy_entry(map, &entry) && spans(&entry, address) && copy_entry(entry.l_prev, &before) &&
           before.l_next == map;
}

/* A prelinked object seems to start too low, so the nearest dynamic section decides. */
static const struct link_map *walk_later_objects(uintptr_t address)
{
    const struct link_map *nearest = NULL;
    uintptr_t nearest_section = UINTPTR_MAX;
    const struct link_map *map = LOAD_RELAXED(last_lasting_object()->l_next);
    struct link_map entry;
    for (int count = 0; count < LONGEST_LIST && copy_entry(map, &entry); count++) {
        if (spans(&entry, address) && (uintptr_t)entry.l_ld < nearest_section) {
            nearest = map;
            nearest_section = (uintptr_t)entry.l_ld;
        }
        map = entry.l_next;
    }
    return nearest;
}

static bool try_object(const struct link_map *map, uintptr_t address, struct object_place *place)
{
    if (!is_listed_around(map, address))
        return false;
    *place = place_of(map, headers_of(map), 0);
    return holds(place, address);
}

static bool search_later(uintptr_t address, struct object_place *place)
{
    const struct link_map **hint = &hints[(address >> HINT_SPAN_BITS) % HINT_COUNT];
    if (try_object(LOAD_RELAXED(*hint), address, place))
        return true;
    if (!try_object(walk_later_objects(address), address, place))
        return false;
    STORE_RELAXED(*hint, place->map);
    return true;
}

bool search_for_object(uintptr_t address, struct object_place *place)
{
    return search_lasting(address, place) || search_later(address, place);
}
