#include "options/files.h"

#include "base/calendar.h"

bool parse_size(struct slice text, const char *units, uint64_t *size)
{
    static const char ladder[] = "bkmg";
    struct slice digits = slice_take_digits(&text);
    char unit = text.size == 0 ? 'b' : ascii_lower(text.data[0]);
    if (text.size > 1 || !unit || !strchr(units, unit) || !slice_to_decimal(digits, size) ||
        *size > UINT32_MAX)
        return false;
    *size <<= 10 * strcspn(ladder, (char[]){unit, '\0'});
    return true;
}

static bool check_pattern(struct slice name, struct complaint *complaint)
{
    if (name.size == 0)
        return complain(complaint, name, "expected a file name, as in output=app.tdft");
    if (name.size > PATH_MAX - 256)
        return complain(complaint, name, "the file name is too long; use at most 3840 bytes");
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '%' && (i + 1 == name.size || !strchr("pdt", name.data[i + 1])))
            return complain(complaint, slice_first(slice_skip(name, i), 2),
                            "'{}' means nothing in a file name; use %p, %d or %t");
    }
    return true;
}

static bool parse_output_size(struct slice text, uint64_t *size, struct complaint *complaint)
{
    const size_t longest = sizeof "9999m" - 1;
    if (slice_is(text, "0") || (text.size <= longest && parse_size(text, "km", size)))
        return true;
    return complain(complaint, text, "expected a size of up to four digits and k or m, as in 100m");
}

static bool parse_generations(const struct slice *fields, struct file_option *file,
                              struct complaint *complaint)
{
    uint64_t generations;
    if (!slice_to_decimal(fields[2], &generations) || generations < 2 || generations > 36)
        return complain(complaint, fields[2], "expected 2 to 36 generations");
    if (file->size == 0)
        return complain(complaint, fields[1], "generations need a size, as in {app#.tdft,10m,3}");
    if (!slice_contains(fields[0], "#"))
        return complain(complaint, fields[0],
                        "generations need a # in the name, as in {app#.tdft,10m,3}");
    file->generations = (uint32_t)generations;
    return true;
}

bool parse_file_option(const struct option *option, struct file_option *file,
                       struct complaint *complaint)
{
    struct slice fields[4];
    size_t count = list_split(option->value, fields, COUNT_OF(fields));
    size_t most = option->key == OPTION_OUTPUT ? 3 : 2;
    file->pattern[0] = '\0';
    file->size = file->generations = 0;
    if (count > most)
        return complain(complaint, fields[most],
                        most == 3 ? "too many values; write {name,size,generations}"
                                  : "too many values; write {name,size}");
    if (!check_pattern(fields[0], complaint))
        return false;
    if (count > 1 && option->key == OPTION_RING) {
        if (!parse_size(fields[1], "bkmg", &file->size) || file->size == 0 ||
            file->size > UINT64_C(16) << 30)
            return complain(complaint, fields[1], "expected a size of at most 16g, as in 64m");
    } else if (count > 1 && !parse_output_size(fields[1], &file->size, complaint)) {
        return false;
    }
    if (count > 2 && !parse_generations(fields, file, complaint))
        return false;
    return slice_copy(file->pattern, sizeof file->pattern, fields[0]);
}

void expand_file_pattern(struct sink *out, const char *pattern, uint32_t pid, int64_t time_ns)
{
    for (struct slice rest = slice_of(pattern); rest.size > 0; rest = slice_skip(rest, 1)) {
        sink_put(out, slice_take_until(&rest, '%'));
        if (slice_starts_with(rest, "p"))
            sink_unsigned(out, pid);
        else if (slice_starts_with(rest, "d"))
            put_compact_day(out, time_ns);
        else if (slice_starts_with(rest, "t"))
            put_compact_time(out, time_ns);
        else if (slice_starts_with(rest, "%"))
            sink_char(out, '%');
    }
}
