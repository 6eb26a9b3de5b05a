/* The functions of an ELF symbol table, and its variables, which give locks their names. */
#ifndef TDFT_SYMBOLS_SYMBOL_TABLE_H
#define TDFT_SYMBOLS_SYMBOL_TABLE_H

#include "symbols/ranges.h"

#include <gelf.h>

/* A zeroed one is empty. The names live as long as the Elf. */
struct symbol_table {
    code_ranges ranges; /* the values are indexes of the next */
    VECTOR(const char *) names;
};

/* From the section of this type, SHT_SYMTAB or SHT_DYNSYM. False if there is none. */
bool symbol_table_load(struct symbol_table *table, Elf *elf, GElf_Word type);
/* Null if no symbol holds the address. */
const char *symbol_table_find(const struct symbol_table *table, uint64_t address);
void symbol_table_free(struct symbol_table *table);

/* As people know it: demangled, and without a version or a compiler's suffix such as .cold. */
const char *readable_name(struct arena *arena, const char *symbol);

#endif
