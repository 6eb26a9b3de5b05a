#include "runtime/files/file_names.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

void add_to_file_name(struct sink *path, const char *label, uint64_t number)
{
    char extension[16] = "";
    const char *whole = sink_string(path);
    const char *dot = strrchr(whole, '.');
    if (dot && dot > whole && dot[-1] != '/' && slice_is_identifier(slice_of(dot + 1)) &&
        strlen(dot) < sizeof extension) {
        slice_copy(extension, sizeof extension, slice_of(dot));
        sink_rewind(path, (size_t)(dot - whole));
    }
    sink_char(path, '.');
    sink_text(path, label);
    sink_unsigned(path, number);
    sink_text(path, extension);
}

void make_absolute(struct sink *path)
{
    char folder[PATH_MAX];
    if (*sink_string(path) == '/' || !getcwd(folder, sizeof folder))
        return;
    size_t size = strlen(folder);
    sink_pad_left(path, 0, sink_size(path) + size + 1, '/');
    if (!path->cut)
        memcpy(path->begin, folder, size);
}

int open_folder_of(const char *path)
{
    char folder[PATH_MAX];
    slice_copy(folder, sizeof folder, slice_between(path, basename(path)));
    return open(*folder ? folder : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}
