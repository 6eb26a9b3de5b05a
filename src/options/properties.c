#include "options/properties.h"

struct properties properties_in(char *text, size_t size)
{
    return (struct properties){.text = text, .rest = {text, size}};
}

/* Moves `tail`, which lies later in the file, to the end of `head`. */
static struct slice join(struct properties *file, struct slice head, struct slice tail)
{
    memmove(file->text + (slice_end(head) - file->text), tail.data, tail.size);
    return (struct slice){head.data, head.size + tail.size};
}

/* Word processors put in the curly ones. */
static struct slice without_quotes(struct slice text)
{
    static const char *const pairs[][2] = {{"\"", "\""},
                                           {"'", "'"},
                                           {"\xe2\x80\x9c", "\xe2\x80\x9d"},
                                           {"\xe2\x80\x98", "\xe2\x80\x99"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct slice inner = text;
        if (slice_take_prefix(&inner, pairs[i][0]) && slice_ends_with(inner, pairs[i][1]))
            return slice_trim(slice_first(inner, inner.size - strlen(pairs[i][1])));
    }
    return text;
}

/* A comment follows a blank. Within braces or quotes, a # may be part of a file name. */
static struct slice without_comment(struct slice line)
{
    if (slice_starts_with(line, "//") || slice_starts_with(line, "#"))
        return slice_first(line, 0);
    bool is_quoted = false;
    int depth = 0;
    for (size_t i = 0; i < line.size; i++) {
        is_quoted ^= line.data[i] == '"';
        depth += (line.data[i] == '{') - (line.data[i] == '}');
        size_t blank = is_quoted ? 0 : slice_blank_size(slice_skip(line, i));
        struct slice after = slice_skip(line, i + blank);
        if (blank > 0 &&
            (slice_starts_with(after, "//") || (depth <= 0 && slice_starts_with(after, "#"))))
            return slice_trim(slice_first(line, i));
    }
    return line;
}

static struct slice take_bare_line(struct properties *file)
{
    file->lines_taken++;
    return without_comment(slice_trim(slice_take_line(&file->rest)));
}

/* A backslash at the end continues a line, as in Java's properties files. */
static struct slice take_line(struct properties *file)
{
    struct slice line = take_bare_line(file);
    file->line_number = file->lines_taken;
    while (slice_ends_with(line, "\\"))
        line = join(file, slice_first(line, line.size - 1), take_bare_line(file));
    line = without_quotes(slice_trim(line));
    slice_take_prefix(&line, "-Xtrace:");
    return without_quotes(line);
}

static bool starts_option(struct slice text)
{
    struct option option = option_from_text(text);
    return option.key != OPTION_UNKNOWN && option.name.size < option.text.size;
}

/* A list needs no braces here, so a comma ends an option only before "NAME=" or the line's end. */
static struct slice take_option(struct slice *line)
{
    struct list items = list_of(*line);
    struct slice item;
    list_next(&items, &item);
    while (slice_trim(items.rest).size > 0 && !starts_option(items.rest))
        list_next(&items, &item);
    struct slice text = slice_between(line->data, slice_end(item));
    *line = slice_trim(items.rest);
    return text;
}

bool properties_next(struct properties *file, struct option *option)
{
    while (file->line.size == 0) {
        if (file->rest.size == 0)
            return false;
        file->line = take_line(file);
    }
    struct slice text = take_option(&file->line);
    const char *equals = memchr(text.data, '=', text.size);
    if (equals) {
        struct slice value = slice_trim(slice_between(equals + 1, slice_end(text)));
        text = join(file, slice_between(text.data, equals + 1), without_quotes(value));
    }
    *option = option_from_text(text);
    return true;
}
