#include "symbols/symbol_table.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

/* Of several names for one function, the public one has the fewest underscores. */
static unsigned rank_of(const GElf_Sym *symbol, const char *name)
{
    const size_t most_underscores = 8;
    size_t underscores = strspn(name, "_");
    unsigned plainness =
        underscores < most_underscores ? (unsigned)(most_underscores - underscores) : 0;
    bool is_old_version = strchr(name, '@') && !strstr(name, "@@");
    bool is_public = GELF_ST_BIND(symbol->st_info) != STB_LOCAL && !is_old_version;
    return plainness + (is_public ? 2 * (unsigned)most_underscores : 0);
}

static void add_symbols(struct symbol_table *table, Elf *elf, Elf_Data *data, size_t strings)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        const char *name = elf_strptr(elf, strings, symbol.st_name);
        bool is_wanted = type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
        if (!is_wanted || symbol.st_shndx == SHN_UNDEF || !name)
            continue;
        ranges_add(&table->ranges,
                   (struct code_range){symbol.st_value, symbol.st_value + symbol.st_size,
                                       table->names.count, rank_of(&symbol, name)});
        VECTOR_APPEND(table->names, name);
    }
    ranges_sort(&table->ranges);
}

bool symbol_table_load(struct symbol_table *table, Elf *elf, GElf_Word type)
{
    for (Elf_Scn *part = NULL; elf && (part = elf_nextscn(elf, part));) {
        GElf_Shdr header;
        if (gelf_getshdr(part, &header) && header.sh_type == type) {
            add_symbols(table, elf, elf_getdata(part, NULL), header.sh_link);
            return true;
        }
    }
    return false;
}

const char *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    const struct code_range *range = ranges_find(&table->ranges, address);
    return range ? table->names.items[range->value] : NULL;
}

void symbol_table_free(struct symbol_table *table)
{
    free(table->ranges.items);
    free(table->names.items);
}

/* Other dots belong to the name, as in Go's runtime.main. */
static void drop_suffixes(char *name)
{
    static const char *const words[] = {"cold",     "isra", "part",      "constprop",
                                        "lto_priv", "llvm", "localalias"};
    name[strcspn(name, "@")] = '\0';
    for (char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        struct slice rest = slice_of(dot + 1);
        struct slice word = slice_take_until(&rest, '.');
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            if (dot > name && slice_equals(word, slice_of(words[i]))) {
                *dot = '\0';
                return;
            }
        }
    }
}

const char *readable_name(struct arena *arena, const char *symbol)
{
    char *plain = arena_copy(arena, slice_of(symbol));
    drop_suffixes(plain);
    char *demangled = cplus_demangle(plain, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO);
    const char *name = demangled ? arena_copy(arena, slice_of(demangled)) : plain;
    free(demangled);
    return name;
}
