#include "unwind/libc_frames.h"

#include "loader/exported_functions.h"

/* Empty if the address is not in one. */
static struct code_range code_segment_at(const struct loaded_object *object, uintptr_t address)
{
    const unsigned readable_code = PF_R | PF_X;
    for (size_t i = 0; i < object->header_count; i++) {
        const ElfW(Phdr) *header = &object->headers[i];
        uintptr_t start = object->map->l_addr + header->p_vaddr;
        if (header->p_type == PT_LOAD && (header->p_flags & readable_code) == readable_code &&
            address - start < header->p_filesz)
            return (struct code_range){start, start + header->p_filesz};
    }
    return (struct code_range){0};
}

bool deduce_rules(const struct loaded_object *object, uintptr_t pc, bool is_return_address,
                  struct frame_rules *rules)
{
    uintptr_t address = pc - is_return_address;
    struct frame_site site = {code_segment_at(object, address), pc, is_return_address};
    if (deduce_from_return(&site, rules))
        return true;
    const elf_symbol *function = exported_function_at(object->map, address);
    if (!function)
        return false;
    uintptr_t entry = object->map->l_addr + function->st_value;
    return deduce_from_entry(&site, (struct code_range){entry, entry + function->st_size}, rules);
}

enum deduction deduce_libc_rules(uintptr_t pc, bool is_return_address, struct frame_rules *rules)
{
    struct loaded_object object;
    if (!find_loaded_object(pc - is_return_address, &object) || !is_libc(object.map))
        return NOT_IN_LIBC;
    return deduce_rules(&object, pc, is_return_address, rules) ? DEDUCED : NOT_DEDUCED;
}
