#include "loader/exported_functions.h"

const elf_symbol *exported_function_at(const struct link_map *object, uintptr_t address)
{
    const elf_symbol *symbols = dynamic_table(object, DT_SYMTAB);
    size_t count = symbol_count(object);
    for (size_t i = 0; i < count; i++) {
        const elf_symbol *symbol = &symbols[i];
        if (address - object->l_addr - symbol->st_value < symbol->st_size &&
            ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF)
            return symbol;
    }
    return NULL;
}
