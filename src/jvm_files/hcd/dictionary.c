#include "jvm_files/hcd/dictionary.h"

#include "model/method_names.h"

enum {
    DICTIONARY_LIMIT = 256 << 20,
    KEY_DIGITS = 16
};

/* A method's signature ends with its return type, so a name that was cut short shows. */
static bool is_whole_name(struct slice name)
{
    slice_take_until(&name, ')');
    while (slice_take_prefix(&name, "["))
        ;
    if (name.size > 0 && name.data[0] == 'L')
        return slice_ends_with(name, ";");
    return name.size == 1;
}

/* "4489e8=pkg/Class.method()V" */
static bool parse_entry(struct slice line, uint64_t *key, struct slice *name)
{
    struct slice digits = slice_trim(slice_take_until(&line, '='));
    char number[sizeof "0x" + KEY_DIGITS] = "0x";
    *name = slice_trim(line);
    return name->size > 0 && !memchr(digits.data, '\0', digits.size) &&
           slice_copy(number + 2, sizeof number - 2, digits) &&
           slice_to_number(slice_of(number), key);
}

bool is_method_dictionary(const struct input *input, struct slice start)
{
    (void)input;
    start = slice_trim_left(start);
    struct slice title = slice_take_line(&start);
    uint64_t key;
    struct slice name;
    return slice_starts_with(title, "#MethodDictionary") ||
           (slice_starts_with(title, "#") && parse_entry(slice_take_line(&start), &key, &name) &&
            is_whole_name(name));
}

static void read_entries(struct method_names *names, struct input *input, struct slice text)
{
    bool has_complained = false;
    for (struct slice rest = text; rest.size > 0;) {
        struct slice line = slice_take_line(&rest);
        bool lacks_line_end = slice_end(line) == slice_end(text);
        line = slice_trim(line);
        if (line.size == 0 || line.data[0] == '#')
            continue;
        uint64_t key;
        struct slice name;
        if (parse_entry(line, &key, &name) && (!lacks_line_end || is_whole_name(name))) {
            method_names_add(names, key, name);
        } else if (!has_complained) {
            input_damage(input, (uint64_t)(line.data - text.data),
                         lacks_line_end ? "the method dictionary is cut short"
                                        : "a line of the method dictionary is garbled");
            has_complained = true;
        }
    }
}

bool read_method_dictionary(struct model *model, struct input *input)
{
    size_t size = input->size < DICTIONARY_LIMIT ? (size_t)input->size : DICTIONARY_LIMIT;
    if (size < input->size)
        log_say(input->log, input->name, "only the first 256 MiB of a method dictionary are read");
    struct method_names *names = method_names_create(model, input->index);
    char *bytes = allocate(size + 1, 1);
    read_entries(names, input, (struct slice){bytes, input_read(input, 0, bytes, size)});
    free(bytes);
    return true;
}
