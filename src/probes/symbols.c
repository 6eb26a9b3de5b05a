#include "probes/symbols.h"

#include "loader/loaded_object.h"

#include <gnu/lib-names.h>

uintptr_t dynamic_value(const struct link_map *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag)
{
    /* The loader relocates these entries only where it can write them. */
    uintptr_t value = dynamic_value(object, tag);
    return (const void *)(value && value < object->l_addr ? value + object->l_addr : value);
}

struct search {
    const ElfW(Sym) * symbols;
    const char *strings;
    const char *name;
};

static bool is_wanted(const struct search *search, uint32_t index)
{
    const ElfW(Sym) *symbol = &search->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
           strcmp(search->strings + symbol->st_name, search->name) == 0;
}

struct gnu_hash_table {
    uint32_t bucket_count;
    uint32_t first_symbol;
    uint32_t filter_size;
    uint32_t filter_shift;
    uintptr_t filter[]; /* then the buckets, and then each symbol's hash */
};

static const ElfW(Sym) *
    find_by_hash(const struct search *search, const struct gnu_hash_table *table)
{
    uint32_t hash = 5381;
    for (const char *at = search->name; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_size);
    const uint32_t *hashes = buckets + table->bucket_count;
    for (uint32_t index = buckets[hash % table->bucket_count]; index != STN_UNDEF; index++) {
        uint32_t own = hashes[index - table->first_symbol];
        if ((own | 1) == (hash | 1) && is_wanted(search, index))
            return &search->symbols[index];
        /* The low bit ends a chain. */
        if (own & 1)
            break;
    }
    return NULL;
}

const ElfW(Sym) * find_function(const struct link_map *object, const char *name)
{
    struct search search = {dynamic_table(object, DT_SYMTAB), dynamic_table(object, DT_STRTAB),
                            name};
    const struct gnu_hash_table *table = dynamic_table(object, DT_GNU_HASH);
    if (table && table->bucket_count > 0)
        return find_by_hash(&search, table);
    /* The second word of the older table counts the symbols. */
    const uint32_t *older_table = dynamic_table(object, DT_HASH);
    for (uint32_t index = 0; older_table && index < older_table[1]; index++) {
        if (is_wanted(&search, index))
            return &search.symbols[index];
    }
    return NULL;
}

const struct link_map *object_at(const void *address)
{
    struct loaded_object object;
    return find_loaded_object((uintptr_t)address, &object) ? object.map : NULL;
}

const struct link_map *own_object(void)
{
    return object_at(_DYNAMIC);
}

const struct link_map *first_object(void)
{
    const struct link_map *object = own_object();
    while (object->l_prev)
        object = object->l_prev;
    return object;
}

const char *soname_of(const struct link_map *object)
{
    const char *strings = dynamic_table(object, DT_STRTAB);
    return strings ? strings + dynamic_value(object, DT_SONAME) : "";
}

bool is_libc(const struct link_map *object)
{
    return strcmp(soname_of(object), LIBC_SO) == 0;
}

bool replaces_malloc(const struct link_map *object)
{
    return !is_libc(object) && find_function(object, "malloc");
}
