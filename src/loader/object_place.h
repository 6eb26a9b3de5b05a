/* Where a loaded object lies, laid out as glibc's _dl_find_object gives it. */
#ifndef TDFT_LOADER_OBJECT_PLACE_H
#define TDFT_LOADER_OBJECT_PLACE_H

#include <link.h>
#include <stdbool.h>

struct program_headers {
    const ElfW(Phdr) * items;
    size_t count;
};

struct object_place {
    uint64_t flags;
    uintptr_t start;
    uintptr_t end;
    const struct link_map *map;
    const void *frame_index; /* its .eh_frame_hdr, or null */
    uint64_t reserved[7];
    struct program_headers headers; /* glibc leaves these alone */
};

#endif
