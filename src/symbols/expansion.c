#include "symbols/expansion.h"

#include "base/bytes.h"
#include "base/slice.h"

#include <gelf.h>

enum {
    BASE_LIMIT = 64 << 20,
    LIMIT_PER_BYTE = 32
};

/* GNU's older sections are known by their bytes, since even the names may be compressed. */
static uint64_t claimed_size(Elf_Scn *section, struct slice file)
{
    const size_t magic_size = 4;
    GElf_Shdr header;
    GElf_Chdr compression;
    if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
        return 0;
    if (header.sh_flags & SHF_COMPRESSED)
        return gelf_getchdr(section, &compression) ? compression.ch_size : 0;
    if ((header.sh_flags & SHF_ALLOC) || header.sh_offset > file.size)
        return 0;
    struct slice bytes = slice_first(slice_skip(file, header.sh_offset), header.sh_size);
    bool is_gnu = bytes.size >= magic_size + sizeof(uint64_t) && slice_starts_with(bytes, "ZLIB") &&
                  bytes.data[magic_size] == 0;
    return is_gnu ? load64(bytes.data + magic_size, true) : 0;
}

bool sections_expand_within_limit(Elf *elf)
{
    struct slice file = {0};
    file.data = elf_rawfile(elf, &file.size);
    uint64_t left = BASE_LIMIT + (uint64_t)LIMIT_PER_BYTE * file.size;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        uint64_t size = claimed_size(section, file);
        if (size > left)
            return false;
        left -= size;
    }
    return true;
}
