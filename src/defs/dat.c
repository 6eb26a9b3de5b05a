#include "defs/dat.h"

struct dat_parser {
    module_list modules;
    struct diagnostics *diagnostics;
    struct location line;
};

static bool reject(struct dat_parser *parser, const char *at, const char *message)
{
    struct location location = parser->line;
    location.at = at;
    diagnose(parser->diagnostics, SEVERITY_ERROR, NULL, location, "%s", message);
    return false;
}

static struct slice take_filled_line(struct slice *text, struct location *location)
{
    struct slice line = slice_of("");
    while (line.size == 0 && text->size > 0) {
        location->line = slice_take_line(text);
        location->line_number++;
        line = slice_trim(location->line);
    }
    return line;
}

static bool parse_version(struct slice line, uint64_t *major)
{
    uint64_t minor;
    return slice_to_decimal(slice_take_until(&line, '.'), major) && slice_to_decimal(line, &minor);
}

bool looks_like_dat(struct slice text)
{
    uint64_t major;
    return parse_version(take_filled_line(&text, &(struct location){0}), &major);
}

static struct slice take_field(struct slice *rest)
{
    const char *begin = rest->data;
    while (rest->size > 0 && !slice_blank_size(*rest))
        *rest = slice_skip(*rest, 1);
    struct slice field = slice_between(begin, rest->data);
    *rest = slice_trim_left(*rest);
    return field;
}

static struct module *module_for_line(struct dat_parser *parser, struct slice name, bool restarts)
{
    struct module *last =
        parser->modules.count ? parser->modules.items[parser->modules.count - 1] : NULL;
    if (last && !restarts && slice_equals(slice_of(last->name), name))
        return last;
    struct module *module = module_create(parser->line.path);
    module->name = arena_copy(&module->strings, name);
    *VECTOR_PUSH(parser->modules) = module;
    return module;
}

static size_t marker_size(struct slice format)
{
    return format.size >= 2 && strchr("* ", format.data[0]) && strchr("<> ", format.data[1]) ? 2
                                                                                             : 0;
}

static bool parse_line(struct dat_parser *parser, struct slice rest)
{
    struct slice number = take_field(&rest);
    struct slice name = slice_take_until(&number, '.');
    uint64_t type;
    uint64_t overhead;
    uint64_t level;
    if (name.size == 0 || name.size > NAME_LIMIT || !slice_to_decimal(take_field(&rest), &type) ||
        type >= TYPE_COUNT || !slice_to_decimal(take_field(&rest), &overhead) ||
        !slice_to_decimal(take_field(&rest), &level))
        return reject(parser, name.data,
                      "expected: module.number type overhead level N name \"template\"");
    take_field(&rest);
    struct slice symbol = take_field(&rest);
    if (symbol.size > NAME_LIMIT || rest.size > FORMAT_LIMIT)
        return reject(parser, symbol.data,
                      "a name can be at most 1024 bytes, and a template 60000");
    if (!slice_take_prefix(&rest, "\"") || !slice_ends_with(rest, "\""))
        return reject(parser, rest.data,
                      "expected a template in double quotes; the file may be cut short");
    rest.size--;

    struct module *module = module_for_line(parser, name, slice_is(number, "0"));
    uint64_t id = module->definitions.count;
    if (number.size > 0 && (!slice_to_decimal(number, &id) || id != module->definitions.count))
        return reject(
            parser, number.data,
            "tracepoints must count up from 0; a line is missing, repeated or out of order");
    if (id == TRACEPOINT_LIMIT)
        return reject(parser, name.data, "a module can have at most 16384 tracepoints");
    *VECTOR_PUSH(module->definitions) = (struct tdft_definition){
        .name = arena_copy(&module->strings, symbol),
        .format = arena_copy(&module->strings, slice_skip(rest, marker_size(rest))),
        .groups = "",
        .level = (uint16_t)level,
        .overhead = (uint16_t)overhead,
        .type = (uint8_t)type,
    };
    *VECTOR_PUSH(module->details) = (struct source_detail){
        .line_number = parser->line.line_number,
        .marker = arena_copy(&module->strings, slice_first(rest, marker_size(rest))),
    };
    return true;
}

static bool parse_text(struct dat_parser *parser, struct slice text)
{
    struct slice version = take_filled_line(&text, &parser->line);
    uint64_t major;
    if (!parse_version(version, &major))
        return reject(parser, NULL,
                      "this is not a .dat file; its first line must be a version such as 5.1");
    if (major != 5)
        return reject(parser, version.data,
                      "only .dat files of version 5 can be read; older ones are for Java 1.4");

    bool good = true;
    for (struct slice line; good && (line = take_filled_line(&text, &parser->line)).size > 0;) {
        /* A further version line comes from joining files with cat. */
        good = parse_version(line, &major) || parse_line(parser, line);
        if (good && parser->modules.count > MODULE_LIMIT)
            good = reject(parser, line.data, "a file can have at most 4096 modules");
    }
    return good;
}

/* Last first: the first match counts, and a module's later lines replace its earlier ones. */
static void hand_over(struct dat_parser *parser, module_list *modules)
{
    for (; parser->modules.count > 0; parser->modules.count--)
        *VECTOR_PUSH(*modules) = parser->modules.items[parser->modules.count - 1];
}

bool dat_parse(const char *path, struct slice text, module_list *modules,
               struct diagnostics *diagnostics)
{
    struct dat_parser parser = {.diagnostics = diagnostics, .line.path = path};
    bool good = parse_text(&parser, text);
    if (good)
        hand_over(&parser, modules);
    module_list_free(&parser.modules);
    return good;
}

size_t dat_parse_until_fault(const char *path, struct slice text, module_list *modules)
{
    struct dat_parser parser = {.diagnostics = &(struct diagnostics){0}, .line.path = path};
    bool good = parse_text(&parser, text);
    hand_over(&parser, modules);
    module_list_free(&parser.modules);
    return good ? 0 : parser.line.line_number;
}
