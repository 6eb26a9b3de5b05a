/* What the dynamic loader says of this process's code. Nothing here locks or allocates. */
#ifndef TDFT_LOADER_LOADED_OBJECT_H
#define TDFT_LOADER_LOADED_OBJECT_H

#include "base/sink.h"
#include "loader/object_place.h"

enum {
    BUILD_ID_TEXT_SIZE = 2 * 64 + 1
};

struct loaded_object {
    uintptr_t start;
    uintptr_t end;
    const struct link_map *map;
    const char *name; /* empty for the program */
    const ElfW(Phdr) * headers;
    size_t header_count; /* 0 for the very odd object that does not map them */
};

/* False if no object holds the address. */
bool find_object_place(uintptr_t address, struct object_place *place);
bool find_loaded_object(uintptr_t address, struct loaded_object *object);
/* Empty if it has none. */
struct slice build_id_of(const struct loaded_object *object);
void spell_build_id(struct slice id, char text[BUILD_ID_TEXT_SIZE]);
/* True only for an object that can never be unloaded. */
bool stays_loaded(const struct loaded_object *object);

#endif
