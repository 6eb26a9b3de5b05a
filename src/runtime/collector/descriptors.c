#include "runtime/collector/descriptors.h"

#include "base/newer_linux.h"
#include "layout/folder.h"

#include <fcntl.h>
#include <unistd.h>

struct keeping {
    const int *kept;
    size_t count;
};

const char *descriptor_path(int fd, char buffer[DESCRIPTOR_PATH_SIZE])
{
    struct sink path = sink_over(buffer, DESCRIPTOR_PATH_SIZE);
    sink_text(&path, "/proc/self/fd/");
    sink_unsigned(&path, (uint64_t)fd);
    return sink_string(&path);
}

static void close_unless_kept(int folder, const char *name, void *context)
{
    const struct keeping *keeping = context;
    uint64_t number;
    if (!slice_to_decimal(slice_of(name), &number) || (int)number == folder)
        return;
    for (size_t i = 0; i < keeping->count; i++) {
        if (keeping->kept[i] == (int)number)
            return;
    }
    close((int)number);
}

void close_all_but(const int kept[], size_t count)
{
    int highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = kept[i] > highest ? kept[i] : highest;
    /* This is only the quick way. It also makes room for the folder's descriptor. */
    syscall(SYS_close_range, highest + 1, ~0U, 0);
    folder_visit_and_close(open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                           close_unless_kept, &(struct keeping){kept, count});
}
