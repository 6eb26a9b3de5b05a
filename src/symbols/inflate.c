#include "symbols/inflate.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <stdlib.h>

enum {
    DEFLATE_BEST_RATIO = 1032
};

struct copy {
    struct slice file;
    char *image; /* the file's own bytes at their offsets, and then the unpacked sections */
    size_t size;
    struct libdeflate_decompressor *inflater;
};

static bool is_in_file(struct slice file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset;
}

/* 0 unless the section is one that we can unpack. */
static size_t unpacked_size(struct slice file, const Elf64_Shdr *section)
{
    Elf64_Chdr header;
    if (!(section->sh_flags & SHF_COMPRESSED) || section->sh_size < sizeof header ||
        !is_in_file(file, section->sh_offset, section->sh_size))
        return 0;
    memcpy(&header, file.data + section->sh_offset, sizeof header);
    bool is_possible = header.ch_size / DEFLATE_BEST_RATIO <= section->sh_size;
    return header.ch_type == ELFCOMPRESS_ZLIB && is_possible ? header.ch_size : 0;
}

/* These say where variables are and how macros read, and are much of the whole. */
static bool is_needless(const char *name)
{
    return slice_starts_with(slice_of(name), ".debug_loc") ||
           slice_starts_with(slice_of(name), ".debug_mac");
}

static Elf64_Shdr copy_section(struct copy *copy, Elf64_Shdr section, const char *name)
{
    size_t size = unpacked_size(copy->file, &section);
    const char *bytes = copy->file.data + section.sh_offset;
    if (is_needless(name) || !is_in_file(copy->file, section.sh_offset, section.sh_size)) {
        section.sh_type = SHT_NOBITS;
    } else if (size > 0 && libdeflate_zlib_decompress(copy->inflater, bytes + sizeof(Elf64_Chdr),
                                                      section.sh_size - sizeof(Elf64_Chdr),
                                                      copy->image + copy->size, size,
                                                      NULL) == LIBDEFLATE_SUCCESS) {
        section.sh_flags &= ~(Elf64_Xword)SHF_COMPRESSED;
        section.sh_offset = copy->size;
        section.sh_size = size;
        copy->size += size;
    } else if (section.sh_type != SHT_NOBITS) {
        memcpy(copy->image + section.sh_offset, bytes, section.sh_size);
    }
    return section;
}

static size_t unpacked_total(Elf *elf, struct slice file)
{
    size_t total = 0;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        total += elf64_getshdr(section) ? unpacked_size(file, elf64_getshdr(section)) : 0;
    return total;
}

static void copy_sections(struct copy *copy, Elf *elf, const Elf64_Ehdr *header)
{
    memcpy(copy->image, header, sizeof *header);
    for (size_t i = 1; i < header->e_shnum; i++) {
        const Elf64_Shdr *old = elf64_getshdr(elf_getscn(elf, i));
        Elf64_Shdr new = {0};
        if (old)
            new = copy_section(copy, *old, elf_strptr(elf, header->e_shstrndx, old->sh_name));
        memcpy(copy->image + header->e_shoff + i * sizeof new, &new, sizeof new);
    }
}

void inflate_debug_sections(struct elf_file *file)
{
    struct copy copy = {0};
    const Elf64_Ehdr *header = elf64_getehdr(file->elf);
    copy.file.data = elf_rawfile(file->elf, &copy.file.size);
    /* libdw copes with whatever is unusual. */
    if (!header || header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_shnum == 0 ||
        !is_in_file(copy.file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return;
    size_t unpacked = unpacked_total(file->elf, copy.file);
    copy.size = copy.file.size;
    copy.image = unpacked > 0 ? calloc(copy.size + unpacked, 1) : NULL;
    copy.inflater = libdeflate_alloc_decompressor();
    if (copy.image && copy.inflater) {
        copy_sections(&copy, file->elf, header);
        elf_end(file->elf);
        file->elf = elf_memory(copy.image, copy.size);
        file->image = copy.image;
    } else {
        free(copy.image);
    }
    libdeflate_free_decompressor(copy.inflater);
}
