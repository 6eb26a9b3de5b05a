#include "loader/loaded_object.h"

#include "base/pages.h"
#include "base/weak.h"
#include "loader/link_maps.h"
#include "loader/object_search.h"

#include <sys/auxv.h>

int loaders_search(uintptr_t address, struct object_place *place) IF_LIBC_HAS(_dl_find_object);

bool find_object_place(uintptr_t address, struct object_place *place)
{
    return loaders_search ? loaders_search(address, place) == 0 : search_for_object(address, place);
}

static void find_headers(struct loaded_object *object)
{
    const ElfW(Ehdr) *header = (const void *)object->start;
    if (!*object->name) {
        /* glibc gives the start of one segment if the program's are mapped apart. */
        object->headers = (const void *)getauxval(AT_PHDR);
        object->header_count = getauxval(AT_PHNUM);
    } else if (memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
               header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) <= SMALLEST_PAGE) {
        object->headers = (const void *)(object->start + header->e_phoff);
        object->header_count = header->e_phnum;
    }
}

bool find_loaded_object(uintptr_t address, struct loaded_object *object)
{
    struct object_place place;
    if (!find_object_place(address, &place))
        return false;
    *object = (struct loaded_object){.start = place.start,
                                     .end = place.end,
                                     .map = place.map,
                                     .name = name_of_object(place.map)};
    if (loaders_search) {
        find_headers(object);
    } else {
        object->headers = place.headers.items;
        object->header_count = place.headers.count;
    }
    return true;
}

static struct slice find_in_notes(struct slice notes, size_t alignment)
{
    for (ElfW(Nhdr) header; notes.size >= sizeof header;) {
        memcpy(&header, notes.data, sizeof header);
        size_t start = (sizeof header + header.n_namesz + alignment - 1) & ~(alignment - 1);
        if (header.n_type == NT_GNU_BUILD_ID && header.n_namesz == sizeof ELF_NOTE_GNU &&
            start + header.n_descsz <= notes.size &&
            memcmp(notes.data + sizeof header, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            return (struct slice){notes.data + start, header.n_descsz};
        notes = slice_skip(notes, (start + header.n_descsz + alignment - 1) & ~(alignment - 1));
    }
    return slice_of("");
}

struct slice build_id_of(const struct loaded_object *object)
{
    struct slice id = slice_of("");
    for (size_t i = 0; i < object->header_count && id.size == 0; i++) {
        const ElfW(Phdr) *header = &object->headers[i];
        if (header->p_type == PT_NOTE)
            id = find_in_notes((struct slice){(const char *)(object->map->l_addr + header->p_vaddr),
                                              header->p_memsz},
                               header->p_align == 8 ? 8 : 4);
    }
    return id;
}

void spell_build_id(struct slice id, char text[BUILD_ID_TEXT_SIZE])
{
    id = slice_first(id, BUILD_ID_TEXT_SIZE / 2);
    for (size_t i = 0; i < id.size; i++) {
        text[2 * i] = "0123456789abcdef"[(uint8_t)id.data[i] >> 4];
        text[2 * i + 1] = "0123456789abcdef"[id.data[i] & 15];
    }
    text[2 * id.size] = '\0';
}

bool stays_loaded(const struct loaded_object *object)
{
#ifdef __GLIBC__
    const struct link_map *map = last_lasting_object();
    while (map && map != object->map)
        map = map->l_prev;
    return map != NULL;
#else
    /* musl's dlclose does nothing. */
    (void)object;
    return true;
#endif
}
