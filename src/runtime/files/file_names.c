#include "runtime/files/file_names.h"

#include "base/pages.h"
#include "base/path.h"

#include <errno.h>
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

/* It works in place, since a handler on a small signal stack may fork. */
void make_absolute(struct sink *path)
{
    if (*sink_string(path) == '/' || path->cut)
        return;
    size_t name_size = sink_size(path);
    char *name = memmove(path->end - name_size, path->begin, name_size);
    bool has_folder = getcwd(path->begin, (size_t)(name - path->begin)) != NULL;
    path->cut = !has_folder && errno == ERANGE;
    sink_rewind(path, has_folder ? strlen(path->begin) : 0);
    if (has_folder)
        *path->at++ = '/';
    path->at = (char *)memmove(path->at, name, name_size) + name_size;
}

int open_folder_of(const char *path)
{
    /* Not on the stack, for the same reason. */
    char *folder = pages_allocate(PATH_MAX);
    if (!folder)
        return -1;
    slice_copy(folder, PATH_MAX, slice_between(path, file_name_in(path)));
    int fd = open(*folder ? folder : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    munmap(folder, PATH_MAX);
    return fd;
}
