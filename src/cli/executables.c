#include "cli/executables.h"

#include "base/io.h"
#include "base/slice.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static bool has_dynamic_name(Elf *elf, int tag, const char *start)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
            continue;
        GElf_Dyn entry;
        for (int i = 0; gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++) {
            if (entry.d_tag == tag &&
                slice_starts_with(slice_of(elf_strptr(elf, header.sh_link, entry.d_un.d_val)),
                                  start))
                return true;
        }
    }
    return false;
}

static bool find_interpreter(Elf *elf, GElf_Phdr *header)
{
    for (int i = 0; gelf_getphdr(elf, i, header); i++) {
        if (header->p_type == PT_INTERP)
            return true;
    }
    return false;
}

static bool is_static(Elf *elf)
{
    GElf_Phdr header;
    /*
     * The loader itself can be run as a program, and then honours LD_PRELOAD. Only it has a name.
     */
    return gelf_getphdr(elf, 0, &header) && !find_interpreter(elf, &header) &&
           !has_dynamic_name(elf, DT_SONAME, "");
}

static bool has_interpreter_named(Elf *elf, const char *name)
{
    GElf_Phdr header;
    if (!find_interpreter(elf, &header) || header.p_filesz > PATH_MAX)
        return false;
    Elf_Data *path =
        elf_getdata_rawchunk(elf, (int64_t)header.p_offset, header.p_filesz, ELF_T_BYTE);
    return path && slice_contains((struct slice){path->d_buf, path->d_size}, name);
}

static bool is_for_glibc(Elf *elf)
{
    return has_interpreter_named(elf, "/ld-linux") || has_dynamic_name(elf, DT_NEEDED, "libc.so.6");
}

/* Alpine calls its C library libc.musl-x86_64.so.1, and others libc.so. */
static bool is_for_musl(Elf *elf)
{
    return has_interpreter_named(elf, "/ld-musl") ||
           has_dynamic_name(elf, DT_NEEDED, "libc.musl") ||
           (has_dynamic_name(elf, DT_NEEDED, "libc.so") && !is_for_glibc(elf));
}

static bool exports_malloc(Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
            continue;
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (symbol.st_shndx != SHN_UNDEF && slice_is(slice_of(name), "malloc"))
                return true;
        }
    }
    return false;
}

static bool elf_file_is(const char *path, bool (*test)(Elf *elf))
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    bool result = test(elf);
    elf_end(elf);
    close(fd);
    return result;
}

void find_loaded_file(const char *path, char loaded[PATH_MAX])
{
    const int kernels_depth = 5;
    slice_copy(loaded, PATH_MAX, slice_of(path));
    for (int depth = 0; depth < kernels_depth; depth++) {
        char start[256];
        ssize_t size = read_small_file(loaded, start, sizeof start);
        struct slice text = {start, size > 0 ? (size_t)size : 0};
        if (!slice_take_prefix(&text, "#!"))
            return;
        slice_copy(loaded, PATH_MAX, slice_trim(slice_take_until(&text, '\n')));
        loaded[strcspn(loaded, " \t")] = '\0';
    }
}

bool is_statically_linked(const char *path)
{
    return elf_file_is(path, is_static);
}

bool has_own_malloc(const char *path)
{
    return elf_file_is(path, exports_malloc);
}

enum c_library c_library_of(const char *path)
{
    if (elf_file_is(path, is_for_musl))
        return C_LIBRARY_MUSL;
    return elf_file_is(path, is_for_glibc) ? C_LIBRARY_GLIBC : C_LIBRARY_UNKNOWN;
}
