#include "defs/tdf.h"

#include "base/suggest.h"
#include "defs/tdf_parser.h"

enum {
    EXECUTABLE = TYPE_COUNT,
    DAT_FILE_NAME,
    SUBMODULES,
    AUXILIARY,
    KEYWORD_COUNT
};

enum {
    ERROR_LIMIT = 20
};

static const char *const keywords[KEYWORD_COUNT] = {
    "TraceEvent",  "TraceException",       "TraceEntry",  "TraceEntry-Exception",
    "TraceExit",   "TraceExit-Exception",  "TraceMem",    "TraceMemException",
    "TraceDebug",  "TraceDebug-Exception", "TracePerf",   "TracePerf-Exception",
    "TraceAssert", "Executable",           "DATFileName", "Submodules",
    "Auxiliary"};

struct live_name {
    struct slice name;
    struct location location;
};

struct file_parser {
    struct tdf_parser base;
    VECTOR(struct live_name) live_names;
    bool past_title;
    bool title_reported;
};

static struct slice take_keyword(struct slice *rest)
{
    const char *begin = rest->data;
    do
        slice_take_word(rest);
    while (slice_take_prefix(rest, "-"));
    return slice_between(begin, rest->data);
}

static bool take_name(struct tdf_parser *parser, struct slice *rest, const char *what,
                      struct slice *name)
{
    *name = tdf_take_token(rest);
    if (slice_is_identifier(*name) && name->size <= NAME_LIMIT)
        return true;
    TDF_ERROR(parser, name->data,
              "expected the %s's name: up to %d letters, digits and '_', not starting with a digit",
              what, NAME_LIMIT);
    return false;
}

static void parse_tracepoint(struct file_parser *file, unsigned type, struct slice rest)
{
    struct tdf_parser *parser = &file->base;
    struct module *module = parser->module;
    struct slice name;
    if (!take_name(parser, &rest, "tracepoint", &name))
        return;
    if (module->definitions.count == TRACEPOINT_LIMIT) {
        TDF_ERROR(parser, name.data, "a module can have at most %d tracepoints; start another",
                  TRACEPOINT_LIMIT);
        return;
    }
    struct tdft_definition *definition = VECTOR_PUSH(module->definitions);
    struct source_detail *detail = VECTOR_PUSH(module->details);
    *definition = (struct tdft_definition){
        .name = arena_copy(&module->strings, name),
        .format = type == TYPE_ASSERT ? ASSERTION_FORMAT : "null",
        .groups = "",
        .level = 1,
        .type = (uint8_t)type,
    };
    *detail = (struct source_detail){.line_number = parser->line.line_number, .takes_thread = true};
    size_t errors = parser->diagnostics->errors;
    tdf_parse_attributes(parser, rest, definition, detail);
    if (definition->obsolete)
        return;
    if (type == TYPE_ASSERT && !detail->condition && errors == parser->diagnostics->errors)
        TDF_ERROR(parser, name.data,
                  "this assertion has no condition; add one, as in Assert=\"P1 != NULL\"");
    *VECTOR_PUSH(file->live_names) = (struct live_name){name, tdf_at(parser, name.data)};
}

static void parse_module_name(struct tdf_parser *parser, struct slice *rest)
{
    struct module *module = parser->module;
    struct slice name;
    if (!take_name(parser, rest, "module", &name))
        *rest = slice_of("");
    else if (module->name && !slice_equals(slice_of(module->name), name))
        TDF_WARNING(parser, "malformed-attribute", name.data,
                    "this replaces Executable=%s for the whole file", module->name);
    module->name = arena_copy(&module->strings, name);
}

static void parse_header(struct tdf_parser *parser, unsigned keyword, struct slice rest)
{
    struct module *module = parser->module;
    if (keyword == EXECUTABLE)
        parse_module_name(parser, &rest);
    else if (keyword == DAT_FILE_NAME)
        module->dat_file = arena_copy(&module->strings, tdf_take_token(&rest));
    else
        module->submodules = tdf_take_list(parser, &rest);
    if (!tdf_at_line_end(rest))
        TDF_ERROR(
            parser, slice_trim_left(rest).data,
            "unexpected text after the value; put it on its own line, or begin a remark with //");
}

static void reject_line(struct file_parser *file, struct slice line, struct slice word,
                        bool has_equals)
{
    struct tdf_parser *parser = &file->base;
    struct suggestion suggestion = suggestion_for(word);
    for (size_t i = 0; i < KEYWORD_COUNT; i++)
        suggestion_consider(&suggestion, slice_of(keywords[i]));
    bool is_near_miss = suggestion.best.size > 0;
    /* Skipping a mistyped tracepoint as part of a title would shift every id after it. */
    bool may_be_definition =
        (has_equals && (is_near_miss || slice_starts_with(word, "Trace"))) ||
        (is_near_miss && suggestion.distance == 0 && slice_starts_with(word, "Trace")) ||
        slice_contains(line, "Template=") || slice_contains(line, "Assert=");
    if (!file->past_title && !may_be_definition) {
        if (!file->title_reported)
            TDF_WARNING(parser, "skipped-text", line.data,
                        "skipping the text above the first header or tracepoint line");
        file->title_reported = true;
    } else if (is_near_miss && suggestion.distance == 0) {
        TDF_ERROR(parser, slice_end(word), "expected '=' and a name after %.*s", SLICE_ARGS(word));
    } else if (is_near_miss) {
        TDF_ERROR(parser, word.data, "unknown keyword '%.*s'; did you mean '%.*s'?",
                  SLICE_ARGS(word), SLICE_ARGS(suggestion.best));
    } else {
        TDF_ERROR(parser, line.data,
                  "this is neither a header nor a tracepoint; begin a comment with //, and keep "
                  "each tracepoint on one line");
    }
}

static void parse_line(struct file_parser *file, struct slice line)
{
    struct slice rest = line;
    struct slice word = take_keyword(&rest);
    bool has_equals = tdf_take_equals(&rest);
    unsigned keyword = 0;
    while (keyword < KEYWORD_COUNT && !slice_is(word, keywords[keyword]))
        keyword++;
    if (keyword == AUXILIARY && (has_equals || tdf_at_line_end(rest)) &&
        !slice_contains(rest, "Template=")) {
        file->base.module->auxiliary = true;
    } else if (keyword >= AUXILIARY || !has_equals) {
        reject_line(file, line, word, has_equals);
        return;
    } else if (keyword < TYPE_COUNT) {
        parse_tracepoint(file, keyword, rest);
    } else {
        parse_header(&file->base, keyword, rest);
    }
    file->past_title = true;
}

static int by_name_then_line(const void *left, const void *right)
{
    const struct live_name *a = left;
    const struct live_name *b = right;
    if (a->name.size != b->name.size)
        return COMPARE(a->name.size, b->name.size);
    int order = memcmp(a->name.data, b->name.data, a->name.size);
    return order ? order : COMPARE(a->location.line_number, b->location.line_number);
}

static void check_names_are_unique(struct file_parser *file)
{
    VECTOR_SORT(file->live_names, by_name_then_line);
    for (size_t i = 1; i < file->live_names.count; i++) {
        const struct live_name *later = &file->live_names.items[i];
        const struct live_name *earlier = later - 1;
        if (slice_equals(earlier->name, later->name))
            diagnose(
                file->base.diagnostics, SEVERITY_ERROR, NULL, later->location,
                "'%.*s' is already defined on line %zu; rename one, or mark the old one Obsolete",
                SLICE_ARGS(later->name), earlier->location.line_number);
    }
}

struct module *tdf_parse(const char *path, struct slice text, struct diagnostics *diagnostics)
{
    struct module *module = module_create(path);
    struct file_parser file = {.base = {module, diagnostics, {.path = module->path}}};
    slice_take_prefix(&text, "\xef\xbb\xbf");
    struct slice first_line = slice_take_line(&(struct slice){text.data, text.size});
    size_t earlier_errors = diagnostics->errors;
    while (text.size > 0 && diagnostics->errors < earlier_errors + ERROR_LIMIT) {
        file.base.line.line = slice_take_line(&text);
        file.base.line.line_number++;
        struct slice line = slice_trim(file.base.line.line);
        if (line.size > 0 && !slice_starts_with(line, "//"))
            parse_line(&file, line);
    }
    check_names_are_unique(&file);
    if (!module->name && text.size == 0)
        diagnose(diagnostics, SEVERITY_ERROR, NULL,
                 (struct location){path, 1, first_line, first_line.data},
                 "the file names no module; add a line such as Executable=app");
    free(file.live_names.items);
    if (diagnostics->errors == earlier_errors)
        return module;
    module_destroy(module);
    return NULL;
}

struct module *tdf_load(const char *path, struct diagnostics *diagnostics)
{
    struct sink content = sink_growing();
    struct module *module = NULL;
    if (read_definition_file(path, &content, diagnostics))
        module = tdf_parse(path, sink_slice(&content), diagnostics);
    sink_free(&content);
    return module;
}
