/* A loaded object's dynamic tables. Unlike dlsym, a miss here allocates nothing and sets no error.
 */
#ifndef TDFT_PROBES_SYMBOLS_H
#define TDFT_PROBES_SYMBOLS_H

#include <link.h>
#include <stdbool.h>

/* 0 if the object has no such entry. */
uintptr_t dynamic_value(const struct link_map *object, ElfW(Sxword) tag);
const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag);

/* Null unless the object itself defines a function of this name. */
const ElfW(Sym) * find_function(const struct link_map *object, const char *name);

/* Null if no object holds the address. */
const struct link_map *object_at(const void *address);

/* The probes' library. */
const struct link_map *own_object(void);

/* The program, from which `l_next` leads through the libraries in the order of their search. */
const struct link_map *first_object(void);

/* Empty if it has none. */
const char *soname_of(const struct link_map *object);

bool is_libc(const struct link_map *object);

/* True for an object that brings a heap of its own, such as jemalloc or a sanitizer. */
bool replaces_malloc(const struct link_map *object);

#endif
