/* The loader's public list of objects, and the headers and tables that its entries lead to. */
#ifndef TDFT_LOADER_LINK_MAPS_H
#define TDFT_LOADER_LINK_MAPS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

/* The program, from which `l_next` leads through the libraries in the order of their search. */
const struct link_map *first_object(void);

/* Empty for the program. */
const char *name_of_object(const struct link_map *object);

bool is_loader(const struct link_map *object);

/* The last of the objects that can never leave the list. dlopen adds after it. */
const struct link_map *last_lasting_object(void);

/* 0 if the object has no such entry. */
uintptr_t dynamic_value(const struct link_map *object, ElfW(Sxword) tag);
const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag);

#endif
