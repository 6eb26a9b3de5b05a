#include "loader/redirect.h"

#include "base/kernel_call.h"
#include "loader/loaded_object.h"

#include <sys/auxv.h>
#include <sys/mman.h>

/* As the loader left it. 0 if it is in no segment. */
static int protection_at(uintptr_t address, uintptr_t page_size)
{
    struct loaded_object object;
    if (!find_loaded_object(address, &object))
        return 0;
    int protection = 0;
    bool is_sealed = false;
    for (size_t i = 0; i < object.header_count; i++) {
        const ElfW(Phdr) *header = &object.headers[i];
        uintptr_t start = object.map->l_addr + header->p_vaddr;
        uintptr_t end = start + header->p_memsz;
        if (header->p_type == PT_GNU_RELRO)
            is_sealed = address >= (start & -page_size) && address < (end & -page_size);
        else if (header->p_type == PT_LOAD && address >= start && address < end)
            protection = PROT_READ | (header->p_flags & PF_W ? PROT_WRITE : 0) |
                         (header->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return is_sealed ? protection & ~PROT_WRITE : protection;
}

/* With a bare system call, since this is not the program's doing. */
static bool protect(uintptr_t start, size_t size, int protection)
{
    return call_kernel(SYS_mprotect, (long)start, (long)size, protection, 0) == 0;
}

bool overwrite(const void *word, uintptr_t value)
{
    uintptr_t page_size = getauxval(AT_PAGESZ);
    uintptr_t page = (uintptr_t)word & -page_size;
    int protection = protection_at((uintptr_t)word, page_size);
    bool is_read_only = !(protection & PROT_WRITE);
    if (!protection || (is_read_only && !protect(page, page_size, protection | PROT_WRITE)))
        return false;
    __atomic_store_n((uintptr_t *)word, value, __ATOMIC_RELEASE);
    if (is_read_only)
        protect(page, page_size, protection);
    return true;
}

static void redirect_definition(struct redirection *one)
{
    const elf_symbol *symbol = find_function(one->home, one->name);
    one->original = (void (*)(void))address_of(one->home, symbol);
    /* Loaders pass over a symbol whose value is 0. */
    uintptr_t value = one->wrapper ? (uintptr_t)one->wrapper - one->home->l_addr : 0;
    one->has_failed = is_indirect(symbol) || !overwrite(&symbol->st_value, value);
}

static void redirect_references(struct redirection *list, size_t count,
                                const struct link_map *object, int table_tag, int size_tag)
{
    const elf_symbol *symbols = dynamic_table(object, DT_SYMTAB);
    const char *strings = dynamic_table(object, DT_STRTAB);
    const ElfW(Rela) *relocations = dynamic_table(object, table_tag);
    size_t relocation_count = dynamic_value(object, size_tag) / sizeof *relocations;
    for (size_t i = 0; i < relocation_count; i++) {
        size_t index = ELF64_R_SYM(relocations[i].r_info);
        const uintptr_t *slot = (const uintptr_t *)(object->l_addr + relocations[i].r_offset);
        if (index == STN_UNDEF || (uintptr_t)slot % sizeof *slot != 0)
            continue;
        for (struct redirection *one = list; one < list + count; one++) {
            if (one->home && *slot == (uintptr_t)one->original &&
                is_same_text(strings + symbols[index].st_name, one->name))
                one->has_failed |= !overwrite(slot, (uintptr_t)one->wrapper);
        }
    }
}

void redirect(struct redirection *list, size_t count)
{
    bool has_any = false;
    for (struct redirection *one = list; one < list + count; one++) {
        if (one->home) {
            redirect_definition(one);
            has_any = true;
        }
    }
    for (const struct link_map *object = first_object(); has_any && object;
         object = object->l_next) {
        redirect_references(list, count, object, DT_RELA, DT_RELASZ);
        redirect_references(list, count, object, DT_JMPREL, DT_PLTRELSZ);
    }
}
