#include "loader/process_maps.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define DELETED_MARK " (deleted)"

bool drop_deleted_mark(char *name, size_t size)
{
    bool is_deleted = slice_ends_with((struct slice){name, size}, DELETED_MARK);
    name[size - (is_deleted ? strlen(DELETED_MARK) : 0)] = '\0';
    return is_deleted;
}

static uint64_t take_number(struct slice *rest, char separator, int base)
{
    return strtoull(slice_take_until(rest, separator).data, NULL, base);
}

/* Writes a NUL after the path. */
static struct maps_line parse(char *text, size_t size)
{
    struct slice rest = {text, size};
    struct maps_line line = {.start = take_number(&rest, '-', 16)};
    line.end = take_number(&rest, ' ', 16);
    line.access = slice_take_until(&rest, ' ');
    line.offset = take_number(&rest, ' ', 16);
    slice_take_until(&rest, ' ');
    line.inode = take_number(&rest, ' ', 10);
    line.path = slice_trim_left(rest).data;
    line.is_deleted = drop_deleted_mark(text, size);
    return line;
}

bool visit_maps(const char *path, char buffer[MAPS_BUFFER_SIZE], maps_visitor *visit, void *context)
{
    return visit_open_maps(open(path, O_RDONLY | O_CLOEXEC), buffer, visit, context);
}

bool visit_open_maps(int fd, char buffer[MAPS_BUFFER_SIZE], maps_visitor *visit, void *context)
{
    if (fd < 0)
        return false;
    bool goes_on = true;
    size_t held = 0;
    for (ssize_t got; goes_on && (got = read(fd, buffer + held, MAPS_BUFFER_SIZE - held)) > 0;) {
        char *at = buffer;
        held += (size_t)got;
        for (char *end; goes_on && (end = memchr(at, '\n', held)); at = end + 1) {
            held -= (size_t)(end + 1 - at);
            struct maps_line line = parse(at, (size_t)(end - at));
            goes_on = visit(&line, context);
        }
        memmove(buffer, at, held);
    }
    close(fd);
    return true;
}
