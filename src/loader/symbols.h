/* Loaded objects' dynamic tables. Unlike dlsym, nothing here locks, allocates or sets dlerror. */
#ifndef TDFT_LOADER_SYMBOLS_H
#define TDFT_LOADER_SYMBOLS_H

#include "loader/link_maps.h"

typedef ElfW(Sym) elf_symbol;

/* A sanitizer's strcmp does not work yet when its start-up first calls a wrapper. */
bool is_same_text(const char *one, const char *other);

/* Null unless the object itself defines a function of this name. */
const elf_symbol *find_function(const struct link_map *object, const char *name);

/* Of the table DT_SYMTAB. */
size_t symbol_count(const struct link_map *object);

/* True if its value is that of a resolver, which gives the address. */
bool is_indirect(const elf_symbol *symbol);
void *address_of(const struct link_map *object, const elf_symbol *symbol);

/* Like dlsym with RTLD_NEXT, while no library can be unloaded. */
void *next_function(const char *name);

/* Null if no object holds the address. */
const struct link_map *object_at(const void *address);

/* The object that this code is linked into. */
const struct link_map *own_object(void);

/* The object to which the loader binds the name, or null. */
const struct link_map *first_to_define(const char *name);

/* Empty if it has none. */
const char *soname_of(const struct link_map *object);

bool is_libc(const struct link_map *object);
/* Null in a static program. */
const struct link_map *find_libc(void);

/* glibc 2.34 or later, into which libpthread and libdl have been merged. */
bool has_recent_glibc(void);

/* True for an object that brings a heap of its own, such as jemalloc or a sanitizer. */
bool replaces_malloc(const struct link_map *object);

#endif
