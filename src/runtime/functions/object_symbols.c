/* Static functions are only in .symtab, which the loader does not map. */
#include "runtime/functions/object_symbols.h"

#include "base/pages.h"
#include "loader/symbols.h"
#include "runtime/basics/warn.h"
#include "runtime/code/mappings.h"
#include "runtime/code/object_path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEPT_FILES = 256
};

struct symbol_file {
    uintptr_t start; /* of the object */
    uint64_t fingerprint;
    struct slice bytes;
    const elf_symbol *symbols;
    struct slice names;
    uint32_t *index; /* a hash table by address, of symbols' numbers */
    size_t index_size;
    bool has_warned;
};

static struct symbol_file files[KEPT_FILES];
static size_t files_taken;

static struct slice part_of(struct slice bytes, uint64_t offset, uint64_t size)
{
    bool fits = offset <= bytes.size && size <= bytes.size - offset;
    return fits ? (struct slice){bytes.data + offset, size} : (struct slice){0};
}

/* The file may have been replaced since it was loaded. */
static bool is_file_of(const struct loaded_object *object, struct slice bytes)
{
    const ElfW(Ehdr) *header = (const void *)bytes.data;
    if (bytes.size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    struct slice headers = {(const char *)object->headers,
                            object->header_count * sizeof *object->headers};
    if (!slice_equals(headers, part_of(bytes, header->e_phoff, headers.size)))
        return false;
    struct slice id = build_id_of(object);
    for (size_t i = 0; id.size > 0 && i < object->header_count; i++) {
        const ElfW(Phdr) *segment = &object->headers[i];
        uintptr_t offset = (uintptr_t)id.data - object->map->l_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_filesz)
            return slice_equals(id, part_of(bytes, segment->p_offset + offset, id.size));
    }
    return true;
}

static void unmap(struct slice bytes)
{
    if (bytes.data)
        munmap((void *)bytes.data, bytes.size);
}

static struct slice map_file_of(const struct loaded_object *object, const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return (struct slice){0};
    struct stat status;
    size_t size = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    struct slice bytes = start == MAP_FAILED ? (struct slice){0} : (struct slice){start, size};
    if (is_file_of(object, bytes))
        return bytes;
    unmap(bytes);
    return (struct slice){0};
}

/* Returns how many symbols the table of this type has. */
static size_t find_table(struct symbol_file *file, uint32_t type)
{
    const ElfW(Ehdr) *header = (const void *)file->bytes.data;
    struct slice table =
        part_of(file->bytes, header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)));
    if (header->e_shoff % sizeof(uintptr_t) != 0)
        return 0;
    const ElfW(Shdr) *sections = (const void *)table.data;
    size_t count = table.size / sizeof *sections;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Shdr) *section = &sections[i];
        if (section->sh_type != type || section->sh_link >= count ||
            section->sh_offset % sizeof(uintptr_t) != 0)
            continue;
        const ElfW(Shdr) *names = &sections[section->sh_link];
        struct slice symbols = part_of(file->bytes, section->sh_offset, section->sh_size);
        file->symbols = (const void *)symbols.data;
        file->names = part_of(file->bytes, names->sh_offset, names->sh_size);
        return symbols.size / sizeof *file->symbols;
    }
    return 0;
}

static uint32_t *index_entry(const struct symbol_file *file, uint64_t value)
{
    size_t at = (value * 0x9e3779b97f4a7c15 >> 32) % file->index_size;
    while (file->index[at] && file->symbols[file->index[at]].st_value != value)
        at = (at + 1) % file->index_size;
    return &file->index[at];
}

static void build_index(struct symbol_file *file)
{
    size_t count = find_table(file, SHT_SYMTAB);
    count = count ? count : find_table(file, SHT_DYNSYM);
    file->index_size = 2 * count;
    file->index = count <= UINT32_MAX ? pages_allocate(2 * count * sizeof *file->index) : NULL;
    /* Global symbols come last, and so win over their local aliases. */
    for (uint32_t number = 1; file->index && number < count; number++) {
        const elf_symbol *symbol = &file->symbols[number];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_value != 0)
            *index_entry(file, symbol->st_value) = number;
    }
}

static const char *path_of(const struct loaded_object *object)
{
    return object_path(object, false, &(struct file_identity){0});
}

static void load(struct symbol_file *file, const struct loaded_object *object, uint64_t fingerprint)
{
    struct symbol_file earlier = *file;
    *file = (struct symbol_file){0};
    unmap(earlier.bytes);
    unmap((struct slice){(const char *)earlier.index, earlier.index_size * sizeof *earlier.index});
    if (!*object->name)
        file->bytes = map_file_of(object, "/proc/self/exe");
    if (!file->bytes.data)
        file->bytes = map_file_of(object, path_of(object));
    if (file->bytes.data)
        build_index(file);
    file->fingerprint = fingerprint;
    /* A child that another thread forks must not find a half-made one. */
    __atomic_store_n(&file->start, object->start, __ATOMIC_RELEASE);
}

static struct symbol_file *file_of(const struct loaded_object *object, uintptr_t address)
{
    struct symbol_file *file = NULL;
    for (size_t i = 0; !file && i < KEPT_FILES; i++)
        file = files[i].start == object->start ? &files[i] : NULL;
    uint64_t fingerprint = mappings_fingerprint(address);
    if (file && file->fingerprint == fingerprint)
        return file;
    file = file ? file : &files[files_taken++ % KEPT_FILES];
    load(file, object, fingerprint);
    return file;
}

struct slice function_symbol(const struct loaded_object *object, uintptr_t address)
{
    struct symbol_file *file = file_of(object, address);
    uint32_t number = file->index ? *index_entry(file, address - object->map->l_addr) : 0;
    if (number) {
        struct slice rest = slice_skip(file->names, file->symbols[number].st_name);
        return slice_take_until(&rest, '\0');
    }
    if (!file->has_warned)
        warn(path_of(object), file->bytes.data ? " is stripped" : " is unreadable or was replaced",
             ", so some of its functions have no name, and only methods={*} matches those", NULL);
    file->has_warned = true;
    return slice_of("");
}
