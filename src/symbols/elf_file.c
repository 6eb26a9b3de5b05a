#include "symbols/elf_file.h"

#include "base/memory.h"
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
    file->elf = NULL;
    file->image = NULL;
    elf_file_drop_descriptor(file);
}

struct elf_file find_debug_file_by_id(const char *build_id)
{
    char path[sizeof DEBUG_ROOT + 2 * BUILD_ID_TEXT_SIZE];
    size_t size = strspn(build_id, "0123456789abcdef");
    if (size < 3 || size >= BUILD_ID_TEXT_SIZE || build_id[size])
        return elf_file_open(-1);
    snprintf(path, sizeof path, DEBUG_ROOT "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
    struct elf_file file = elf_file_open(open_regular_file(path));
    if (strcmp(file.build_id, build_id) != 0)
        elf_file_close(&file);
    return file;
}

static bool belongs_to(const struct elf_file *debug, const struct elf_file *object, GElf_Word sum)
{
    if (*object->build_id)
        return strcmp(debug->build_id, object->build_id) == 0;
    size_t size = 0;
    const char *bytes = elf_rawfile(debug->elf, &size);
    return bytes && libdeflate_crc32(0, bytes, size) == sum;
}

static struct elf_file find_near(const struct elf_file *object, const char *path)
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
            file = elf_file_open(open_regular_file(candidate.begin));
        if (file.elf && !belongs_to(&file, object, sum))
            elf_file_close(&file);
    }
    sink_free(&candidate);
    return file;
}

struct elf_file find_linked_debug_file(const struct elf_file *object, const char *path)
{
    struct elf_file file = find_near(object, path);
    /* The loader's name for a library may be that of a link in another folder. */
    char *target = file.elf ? NULL : realpath(path, NULL);
    if (target && strcmp(target, path) != 0)
        file = find_near(object, target);
    free(target);
    return file;
}
