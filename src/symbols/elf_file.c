#include "symbols/elf_file.h"

#include "base/other_root.h"
#include "symbols/expansion.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_ROOT "/usr/lib/debug"

int open_regular_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

struct elf_file elf_file_open(int fd)
{
    elf_version(EV_CURRENT);
    struct elf_file file = {fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL, .fd = fd};
    if (elf_kind(file.elf) != ELF_K_ELF || !sections_expand_within_limit(file.elf)) {
        elf_file_close(&file);
        return file;
    }
    const void *id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(file.elf, &id);
    spell_build_id((struct slice){id, size > 0 ? (size_t)size : 0}, file.build_id);
    return file;
}

struct elf_file elf_file_open_in(const root_list *roots, size_t root, const char *path)
{
    char resolved[PATH_MAX];
    struct elf_file file = elf_file_open(
        root == 0 ? open_regular_file(path) : open_within(roots->items[root - 1], path, resolved));
    file.is_foreign = root != 0;
    if (file.elf)
        file.path = root == 0 ? realpath(path, NULL) : duplicate(slice_of(resolved));
    return file;
}

void elf_file_drop_descriptor(struct elf_file *file)
{
    if (file->elf)
        elf_cntl(file->elf, ELF_C_FDREAD);
    if (file->fd >= 0)
        close(file->fd);
    file->fd = -1;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    free(file->image);
    free(file->path);
    file->elf = NULL;
    file->path = NULL;
    file->image = NULL;
    elf_file_drop_descriptor(file);
}

static struct elf_file find_with_id(const root_list *roots, const char *path, const char *build_id)
{
    struct elf_file file = elf_file_open(-1);
    for (size_t root = 0; !file.elf && root <= roots->count; root++) {
        file = elf_file_open_in(roots, root, path);
        if (strcmp(file.build_id, build_id) != 0)
            elf_file_close(&file);
    }
    return file;
}

struct elf_file find_debug_file_by_id(const root_list *roots, const char *build_id)
{
    char path[sizeof DEBUG_ROOT + 2 * BUILD_ID_TEXT_SIZE];
    size_t size = strspn(build_id, "0123456789abcdef");
    if (size < 3 || size >= BUILD_ID_TEXT_SIZE || build_id[size])
        return elf_file_open(-1);
    snprintf(path, sizeof path, DEBUG_ROOT "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
    return find_with_id(roots, path, build_id);
}

static bool belongs_to(const struct elf_file *debug, const struct elf_file *object, GElf_Word sum)
{
    if (*object->build_id)
        return strcmp(debug->build_id, object->build_id) == 0;
    size_t size = 0;
    const char *bytes = elf_rawfile(debug->elf, &size);
    return bytes && libdeflate_crc32(0, bytes, size) == sum;
}

static struct elf_file find_near(const root_list *roots, size_t root, const struct elf_file *object,
                                 const char *path)
{
    static const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_ROOT, ""}};
    GElf_Word sum = 0;
    const char *name = dwelf_elf_gnu_debuglink(object->elf, &sum);
    struct elf_file file = elf_file_open(-1);
    struct sink candidate = sink_growing();
    for (size_t i = 0; name && !file.elf && i < COUNT_OF(places); i++) {
        sink_rewind(&candidate, 0);
        sink_printf(&candidate, "%s%.*s%s%s", places[i][0], (int)(basename(path) - path), path,
                    places[i][1], name);
        if (strcmp(sink_string(&candidate), path) != 0)
            file = elf_file_open_in(roots, root, candidate.begin);
        if (file.elf && !belongs_to(&file, object, sum))
            elf_file_close(&file);
    }
    sink_free(&candidate);
    return file;
}

struct elf_file find_linked_debug_file(const root_list *roots, const struct elf_file *object,
                                       const char *path)
{
    /* The loader's name for a library may be that of a link in another folder. */
    bool is_link = object->path && strcmp(object->path, path) != 0;
    struct elf_file file = elf_file_open(-1);
    for (size_t root = 0; !file.elf && root <= roots->count; root++) {
        file = find_near(roots, root, object, path);
        if (!file.elf && is_link)
            file = find_near(roots, root, object, object->path);
    }
    return file;
}

/* A path, a NUL and a build id. Empty if there is none. */
static struct slice link_to_shared_file(Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return slice_of("");
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || !slice_ends_with(slice_of(name), "gnu_debugaltlink"))
            continue;
        const Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf)
            return (struct slice){data->d_buf, data->d_size};
    }
    return slice_of("");
}

/* libdw would look only in our own root, and take whatever it found there. */
bool find_shared_debug_file(const root_list *roots, const struct elf_file *debug,
                            struct elf_file *shared)
{
    *shared = elf_file_open(-1);
    struct slice link = link_to_shared_file(debug->elf);
    if (link.size == 0)
        return true;
    struct slice name = slice_take_until(&link, '\0');
    char build_id[BUILD_ID_TEXT_SIZE];
    spell_build_id(link, build_id);
    *shared = find_debug_file_by_id(roots, build_id);
    if (shared->elf || !*build_id)
        return shared->elf != NULL;
    struct sink path = sink_growing();
    if (!slice_starts_with(name, "/") && debug->path)
        sink_put(&path, slice_between(debug->path, basename(debug->path)));
    sink_put(&path, name);
    *shared = find_with_id(roots, sink_string(&path), build_id);
    sink_free(&path);
    return shared->elf != NULL;
}
