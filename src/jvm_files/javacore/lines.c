#include "jvm_files/javacore/lines.h"

static bool fill(struct lines *lines)
{
    if (lines->unread.size > 0)
        return true;
    size_t size = input_read(lines->input, lines->offset, lines->piece, sizeof lines->piece);
    lines->offset += size;
    lines->unread = (struct slice){lines->piece, size};
    return size > 0;
}

struct lines *lines_open(struct input *input)
{
    struct lines *lines = allocate(1, sizeof *lines);
    lines->input = input;
    fill(lines);
    /* A CR ends a line only where no LF does, so that line numbers are those that an editor shows.
     */
    lines->ending = memchr(lines->piece, '\n', lines->unread.size) ? '\n' : '\r';
    return lines;
}

bool lines_next(struct lines *lines, struct slice *line)
{
    if (!fill(lines))
        return false;
    size_t size = 0;
    do {
        const char *end = memchr(lines->unread.data, lines->ending, lines->unread.size);
        struct slice part = end ? slice_between(lines->unread.data, end) : lines->unread;
        struct slice kept = slice_first(part, sizeof lines->line - size);
        memcpy(lines->line + size, kept.data, kept.size);
        size += kept.size;
        lines->unread = slice_skip(lines->unread, part.size + 1);
        lines->is_whole = end != NULL;
    } while (!lines->is_whole && fill(lines));
    while (size > 0 && lines->line[size - 1] == '\r')
        size--;
    lines->number++;
    *line = slice_trim((struct slice){lines->line, size});
    return true;
}
