/* Loaded objects' dynamic tables. Unlike dlsym, nothing here locks, allocates or sets dlerror. */
#ifndef TDFT_LOADER_SYMBOLS_H
#define TDFT_LOADER_SYMBOLS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

typedef ElfW(Sym) elf_symbol;

/* 0 if the object has no such entry. */
uintptr_t dynamic_value(const struct link_map *object, ElfW(Sxword) tag);
const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag);

/* Null unless the object itself defines a function of this name. */
const elf_symbol *find_function(const struct link_map *object, const char *name);

/* True if its value is that of a resolver, which gives the address. */
bool is_indirect(const elf_symbol *symbol);
void *address_of(const struct link_map *object, const elf_symbol *symbol);

/* Like dlsym with RTLD_NEXT, while no library can be unloaded. */
void *next_function(const char *name);

/* Null if no object holds the address. */
const struct link_map *object_at(const void *address);

/* The program, from which `l_next` leads through the libraries in the order of their search. */
const struct link_map *first_object(void);

/* Empty if it has none. */
const char *soname_of(const struct link_map *object);

bool is_libc(const struct link_map *object);
/* Null in a static program. */
const struct link_map *find_libc(void);

/* True for an object that brings a heap of its own, such as jemalloc or a sanitizer. */
bool replaces_malloc(const struct link_map *object);

#endif
