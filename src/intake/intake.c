#include "intake/intake.h"

#include "intake/formats.h"

#include <fcntl.h>
#include <unistd.h>

bool take_path(struct trace *trace, const char *path)
{
    char start[4] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_text =
        fd >= 0 && pread(fd, start, sizeof start, 0) > 0 && start[0] && strchr("0<#H", start[0]);
    struct input *input = is_text ? file_input(&trace->open_files, path, fd) : NULL;
    if (fd >= 0)
        close(fd);
    return input ? add_by_content(trace, input) : trace_add_file(trace, path);
}
