#include "loader/exported_functions.h"

/* The table does not say, but its last chain ends with the last symbol. */
static uint32_t count_by_gnu_hash(const uint32_t *table)
{
    uint32_t bucket_count = table[0];
    uint32_t first_symbol = table[1];
    uint32_t filter_size = table[2];
    const uintptr_t *filter = (const uintptr_t *)&table[4];
    const uint32_t *buckets = (const uint32_t *)(filter + filter_size);
    const uint32_t *hashes = buckets + bucket_count;
    uint32_t last = STN_UNDEF;
    for (uint32_t i = 0; i < bucket_count; i++) {
        if (buckets[i] > last)
            last = buckets[i];
    }
    if (last == STN_UNDEF)
        return 0;
    while (!(hashes[last - first_symbol] & 1))
        last++;
    return last + 1;
}

static uint32_t count_symbols(const struct link_map *object)
{
    const uint32_t *older_table = dynamic_table(object, DT_HASH);
    if (older_table)
        return older_table[1];
    const uint32_t *table = dynamic_table(object, DT_GNU_HASH);
    return table ? count_by_gnu_hash(table) : 0;
}

const elf_symbol *exported_function_at(const struct link_map *object, uintptr_t address)
{
    const elf_symbol *symbols = dynamic_table(object, DT_SYMTAB);
    uint32_t count = count_symbols(object);
    for (uint32_t i = 0; i < count; i++) {
        const elf_symbol *symbol = &symbols[i];
        if (address - object->l_addr - symbol->st_value < symbol->st_size &&
            ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF)
            return symbol;
    }
    return NULL;
}
