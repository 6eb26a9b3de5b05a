/* What the dynamic loader says of this process's code. Nothing here locks or allocates. */
#ifndef TDFT_LOADER_LOADED_OBJECT_H
#define TDFT_LOADER_LOADED_OBJECT_H

#include "base/sink.h"

#include <link.h>

enum {
    BUILD_ID_TEXT_SIZE = 2 * 64 + 1
};

struct loaded_object {
    uintptr_t start;
    uintptr_t end;
    const struct link_map *map; /* the program's has an empty name */
    const ElfW(Phdr) * headers;
    size_t header_count; /* 0 for the very odd object that does not map them */
};

/* False if no object holds the address. */
bool find_loaded_object(uintptr_t address, struct loaded_object *object);
/* Empty if it has none. */
struct slice build_id_of(const struct loaded_object *object);
void spell_build_id(struct slice id, char text[BUILD_ID_TEXT_SIZE]);
/* True only for an object that was loaded with the program, and so can never be unloaded. */
bool stays_loaded(const struct loaded_object *object);

#endif
