#include "loader/symbols.h"

#include "loader/loaded_object.h"

#include <sys/auxv.h>

bool is_same_text(const char *one, const char *other)
{
    for (; *one && *one == *other; one++)
        other++;
    return *one == *other;
}

struct search {
    const struct link_map *object;
    const char *name;
    const elf_symbol *found;
};

/* Of several versions, the default one is taken, or else any. */
static void consider(struct search *search, uint32_t index)
{
    const ElfW(Versym) hidden = 0x8000;
    const elf_symbol *symbols = dynamic_table(search->object, DT_SYMTAB);
    const char *strings = dynamic_table(search->object, DT_STRTAB);
    if (symbols[index].st_shndx == SHN_UNDEF || symbols[index].st_value == 0 ||
        !is_same_text(strings + symbols[index].st_name, search->name))
        return;
    const ElfW(Versym) *versions = dynamic_table(search->object, DT_VERSYM);
    if (!search->found || !versions || !(versions[index] & hidden))
        search->found = &symbols[index];
}

struct gnu_hash_table {
    uint32_t bucket_count;
    uint32_t first_symbol;
    uint32_t filter_size;
    uint32_t filter_shift;
    uintptr_t filter[]; /* then the buckets, and then each symbol's hash */
};

static void search_by_hash(struct search *search, const struct gnu_hash_table *table)
{
    uint32_t hash = 5381;
    for (const char *at = search->name; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_size);
    const uint32_t *hashes = buckets + table->bucket_count;
    for (uint32_t index = buckets[hash % table->bucket_count]; index != STN_UNDEF; index++) {
        uint32_t own = hashes[index - table->first_symbol];
        if ((own | 1) == (hash | 1))
            consider(search, index);
        /* The low bit ends a chain. */
        if (own & 1)
            break;
    }
}

const elf_symbol *find_function(const struct link_map *object, const char *name)
{
    struct search search = {object, name, NULL};
    const struct gnu_hash_table *table = dynamic_table(object, DT_GNU_HASH);
    if (table && table->bucket_count > 0) {
        search_by_hash(&search, table);
        return search.found;
    }
    /* The second word of the older table counts the symbols. */
    const uint32_t *older_table = dynamic_table(object, DT_HASH);
    for (uint32_t index = 0; older_table && index < older_table[1]; index++)
        consider(&search, index);
    return search.found;
}

size_t symbol_count(const struct link_map *object)
{
    const struct gnu_hash_table *table = dynamic_table(object, DT_GNU_HASH);
    if (!table)
        return ((const uint32_t *)dynamic_table(object, DT_HASH))[1];
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_size);
    const uint32_t *hashes = buckets + table->bucket_count;
    uint32_t last = 0;
    for (uint32_t i = 0; i < table->bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    while (last && !(hashes[last - table->first_symbol] & 1))
        last++;
    return last ? last + 1 : table->first_symbol;
}

bool is_indirect(const elf_symbol *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
}

void *address_of(const struct link_map *object, const elf_symbol *symbol)
{
    uintptr_t address = object->l_addr + symbol->st_value;
    if (is_indirect(symbol))
        return ((void *(*)(unsigned long))address)(getauxval(AT_HWCAP));
    return (void *)address;
}

const struct link_map *object_at(const void *address)
{
    struct object_place place;
    return find_object_place((uintptr_t)address, &place) ? place.map : NULL;
}

const struct link_map *own_object(void)
{
    return object_at((const void *)(uintptr_t)own_object);
}

void *next_function(const char *name)
{
    for (const struct link_map *object = own_object()->l_next; object; object = object->l_next) {
        const elf_symbol *symbol = find_function(object, name);
        if (symbol)
            return address_of(object, symbol);
    }
    return NULL;
}

const struct link_map *first_to_define(const char *name)
{
    const struct link_map *object = first_object();
    while (object && !find_function(object, name))
        object = object->l_next;
    return object;
}

const char *soname_of(const struct link_map *object)
{
    const char *strings = dynamic_table(object, DT_STRTAB);
    return strings ? strings + dynamic_value(object, DT_SONAME) : "";
}

bool is_libc(const struct link_map *object)
{
#ifdef __GLIBC__
    return is_same_text(soname_of(object), "libc.so.6");
#else
    return is_loader(object);
#endif
}

const struct link_map *find_libc(void)
{
    const struct link_map *object = first_object();
    while (object && !is_libc(object))
        object = object->l_next;
    return object;
}

bool has_recent_glibc(void)
{
    const struct link_map *libc = find_libc();
    return libc && !is_loader(libc) && find_function(libc, "dlsym");
}

bool replaces_malloc(const struct link_map *object)
{
    return !is_libc(object) && find_function(object, "malloc");
}
