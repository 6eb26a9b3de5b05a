/* From an address to a dynamic symbol. Unlike dladdr, this takes no lock. */
#ifndef TDFT_LOADER_EXPORTED_FUNCTIONS_H
#define TDFT_LOADER_EXPORTED_FUNCTIONS_H

#include "loader/symbols.h"

#include <stdint.h>

/* Null unless the object exports a function that holds the address. It reads every symbol. */
const elf_symbol *exported_function_at(const struct link_map *object, uintptr_t address);

#endif
