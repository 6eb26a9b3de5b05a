#include "jvm_files/javacore/lines.h"

#include <iconv.h>

/* PowerShell saves what it redirects as UTF-16. */
static const char *encoding_of(struct slice start)
{
    if (slice_starts_with(start, "\xff\xfe"))
        return "UTF-16LE";
    return slice_starts_with(start, "\xfe\xff") ? "UTF-16BE" : NULL;
}

/* Converts what fits in the piece, and removes that from `bytes`. */
static struct slice take_converted(const char *encoding, struct slice *bytes, char *piece)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return slice_of("");
    char *out = piece;
    size_t room = LINE_PIECE_SIZE;
    iconv(converter, (char **)&bytes->data, &bytes->size, &out, &room);
    iconv_close(converter);
    return slice_between(piece, out);
}

bool has_early_line(struct slice start, bool (*is_wanted)(struct slice line))
{
    char piece[LINE_PIECE_SIZE];
    const char *encoding = encoding_of(start);
    struct slice text = encoding ? take_converted(encoding, &start, piece) : start;
    while (text.size > 0) {
        struct slice line = slice_trim(slice_take_line(&text));
        if (memchr(line.data, 0, line.size))
            return false;
        if (is_wanted(line))
            return true;
    }
    return false;
}

static bool fill(struct lines *lines)
{
    if (lines->unread.size > 0)
        return true;
    size_t size = input_read(lines->input, lines->offset, lines->stored, sizeof lines->stored);
    lines->unread = (struct slice){lines->stored, size};
    if (lines->offset == 0)
        lines->encoding = encoding_of(lines->unread);
    if (lines->encoding) {
        struct slice rest = lines->unread;
        lines->unread = take_converted(lines->encoding, &rest, lines->converted);
        size -= rest.size;
    }
    lines->offset += size;
    return lines->unread.size > 0;
}

struct lines *lines_open(struct input *input)
{
    struct lines *lines = allocate(1, sizeof *lines);
    lines->input = input;
    fill(lines);
    /*
     * A CR ends a line only where no LF does, so that line numbers are those that an editor shows.
     */
    lines->ending = memchr(lines->unread.data, '\n', lines->unread.size) ? '\n' : '\r';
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
