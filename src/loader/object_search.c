#include "loader/object_search.h"

#include "base/atomic.h"
#include "base/readable.h"
#include "loader/link_maps.h"

#include <string.h>
#include <sys/auxv.h>

enum {
    SMALLEST_PAGE = 4096,
    LASTING_LIMIT = 256,
    HINT_COUNT = 64,
    HINT_SPAN_BITS = 20,
    /* The list may change under a walk, which must end all the same. */
    LONGEST_LIST = 1 << 16
};

struct program_headers {
    const ElfW(Phdr) * items;
    size_t count;
};

/* By position in the list. Threads that race here store the same values, and `end` last. */
static struct lasting_object {
    uintptr_t start;
    uintptr_t end;
    const void *frame_index;
} lasting[LASTING_LIMIT];

/* The object that dlopen has loaded near an address, when that was last asked. */
static const struct link_map *hints[HINT_COUNT];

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
    uintptr_t page = (uintptr_t)table & -(uintptr_t)SMALLEST_PAGE;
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

static struct object_place place_of(const struct link_map *map)
{
    struct object_place place = {.start = UINTPTR_MAX, .end = 1, .map = map};
    struct program_headers headers = headers_of(map);
    for (const ElfW(Phdr) *header = headers.items; headers.count-- > 0; header++) {
        uintptr_t start = map->l_addr + header->p_vaddr;
        if (header->p_type == PT_GNU_EH_FRAME)
            place.frame_index = (const void *)start;
        if (header->p_type == PT_LOAD && start < place.start)
            place.start = start & -(uintptr_t)SMALLEST_PAGE;
        if (header->p_type == PT_LOAD)
            place.end = start + header->p_memsz;
    }
    return place;
}

static bool holds(const struct object_place *place, uintptr_t address)
{
    return address >= place->start && address < place->end;
}

static void recall_place(const struct link_map *map, size_t position, struct object_place *place)
{
    struct lasting_object *known = position < LASTING_LIMIT ? &lasting[position] : NULL;
    if (known && LOAD_ACQUIRE(known->end)) {
        place->start = LOAD_RELAXED(known->start);
        place->end = LOAD_RELAXED(known->end);
        place->map = map;
        place->frame_index = LOAD_RELAXED(known->frame_index);
        return;
    }
    *place = place_of(map);
    if (known) {
        STORE_RELAXED(known->start, place->start);
        STORE_RELAXED(known->frame_index, place->frame_index);
        STORE_RELEASE(known->end, place->end);
    }
}

static bool search_lasting(uintptr_t address, struct object_place *place)
{
    const struct link_map *last = last_lasting_object();
    const struct link_map *map = first_object();
    for (size_t position = 0;; position++, map = map->l_next) {
        recall_place(map, position, place);
        if (holds(place, address) || map == last)
            return holds(place, address);
    }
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
    *place = place_of(map);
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
