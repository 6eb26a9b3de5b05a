#include "runtime/files/file_names.h"

#include "base/pages.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

size_t take_extension(struct sink *path, char extension[EXTENSION_SIZE])
{
    const char *whole = sink_string(path);
    const char *dot = strrchr(whole, '.');
    *extension = '\0';
    if (dot && dot > whole && dot[-1] != '/' && slice_is_identifier(slice_of(dot + 1)) &&
        strlen(dot) < EXTENSION_SIZE) {
        slice_copy(extension, EXTENSION_SIZE, slice_of(dot));
        sink_rewind(path, (size_t)(dot - whole));
    }
    return sink_size(path);
}

void add_to_file_name(struct sink *path, const char *label, uint64_t number)
{
    char extension[EXTENSION_SIZE];
    take_extension(path, extension);
    sink_char(path, '.');
    sink_text(path, label);
    sink_unsigned(path, number);
    sink_text(path, extension);
}

/* Not on the stack, since a handler on a small signal stack may fork. */
static char *allocate_path(void)
{
    return pages_allocate(PATH_MAX);
}

void make_absolute(struct sink *path)
{
    char *folder = *sink_string(path) == '/' ? NULL : allocate_path();
    if (!folder)
        return;
    if (getcwd(folder, PATH_MAX)) {
        size_t size = strlen(folder);
        sink_pad_left(path, 0, sink_size(path) + size + 1, '/');
        if (!path->cut)
            memcpy(path->begin, folder, size);
    }
    munmap(folder, PATH_MAX);
}

int open_folder_of(const char *path)
{
    char *folder = allocate_path();
    if (!folder)
        return -1;
    slice_copy(folder, PATH_MAX, slice_between(path, basename(path)));
    int fd = open(*folder ? folder : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    munmap(folder, PATH_MAX);
    return fd;
}
