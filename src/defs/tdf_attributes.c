#include "base/suggest.h"
#include "defs/tdf_parser.h"
#include "template/template.h"

enum attribute {
    OVERHEAD,
    LEVEL,
    GROUP,
    NO_ENV,
    TEST,
    OBSOLETE,
    TEMPLATE,
    ASSERT,
    FIRST_IGNORED,
    UNKNOWN = FIRST_IGNORED + 5,
};

static const char *const attribute_names[UNKNOWN] = {
    "Overhead", "Level",    "Group",  "NoEnv",  "Test",    "Obsolete", "Template",
    "Assert",   "Explicit", "Prefix", "Suffix", "Private", "Exception"};

static enum attribute find_attribute(struct slice word)
{
    unsigned index = 0;
    while (index < UNKNOWN && !slice_is(word, attribute_names[index]))
        index++;
    return (enum attribute)index;
}

static struct slice skip_separators(struct slice rest)
{
    do
        rest = slice_trim_left(rest);
    while (slice_take_prefix(&rest, ";"));
    return rest;
}

bool tdf_at_line_end(struct slice rest)
{
    rest = skip_separators(rest);
    return rest.size == 0 || slice_starts_with(rest, "//");
}

struct slice tdf_take_token(struct slice *rest)
{
    const char *begin = rest->data;
    while (rest->size > 0 && !slice_blank_size(*rest) && !slice_starts_with(*rest, "//") &&
           rest->data[0] != ';')
        *rest = slice_skip(*rest, 1);
    return slice_between(begin, rest->data);
}

bool tdf_take_equals(struct slice *rest)
{
    struct slice after = slice_trim_left(*rest);
    if (!slice_take_prefix(&after, "="))
        return false;
    *rest = slice_trim_left(after);
    return true;
}

static bool starts_attribute(struct slice rest)
{
    return find_attribute(slice_take_word(&rest)) != UNKNOWN;
}

const char *tdf_take_list(struct tdf_parser *parser, struct slice *rest)
{
    const char *begin = rest->data;
    struct sink list = sink_growing();
    for (bool more = true; more;) {
        struct slice token = tdf_take_token(rest);
        struct slice after = slice_trim_left(*rest);
        more = slice_starts_with(after, ",") ||
               (slice_ends_with(token, ",") && !starts_attribute(after));
        if (more)
            *rest = after;
        while (token.size > 0) {
            struct slice item = slice_take_until(&token, ',');
            if (item.size > 0 && sink_size(&list) > 0)
                sink_char(&list, ',');
            sink_put(&list, item);
        }
    }
    if (sink_size(&list) > NAME_LIMIT)
        TDF_ERROR(parser, begin, "a list can be at most %d bytes", NAME_LIMIT);
    else if (strpbrk(sink_string(&list), "=\""))
        TDF_ERROR(parser, begin, "expected names separated by commas, without quotes");
    const char *copy = arena_copy(&parser->module->strings, sink_slice(&list));
    sink_free(&list);
    return copy;
}

/*
 * A template may hold quotes and slashes, and so may the remark after it. It ends at the first
 * quote that pairs up and is followed by something that can follow a template.
 */
static const char *find_closing_quote(struct slice text, bool backslash_escapes)
{
    bool inside_inner_quotes = false;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\\' && backslash_escapes) {
            i++;
        } else if (text.data[i] == '"') {
            struct slice after = slice_skip(text, i + 1);
            struct slice next = skip_separators(after);
            bool may_end =
                tdf_at_line_end(after) || (next.size < after.size && starts_attribute(next));
            if (may_end && !inside_inner_quotes)
                return text.data + i;
            inside_inner_quotes = !inside_inner_quotes;
        }
    }
    return NULL;
}

/* Where the value ends if something faulty follows it, so that the error can point there. */
static const char *last_paired_quote(struct slice text)
{
    const char *last = NULL;
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' && (i == 0 || text.data[i - 1] != '\\')) {
            last = text.data + i;
            count++;
        }
    }
    return count % 2 == 1 ? last : NULL;
}

static bool take_quoted(struct tdf_parser *parser, struct slice *rest, struct slice *value)
{
    const char *open = rest->data;
    if (!slice_take_prefix(rest, "\"")) {
        TDF_ERROR(parser, open,
                  "expected a value in straight double quotes, as in Template=\"text\"");
        return false;
    }
    const char *close = find_closing_quote(*rest, true);
    if (!close)
        close = find_closing_quote(*rest, false);
    if (!close)
        close = last_paired_quote(*rest);
    if (!close) {
        TDF_ERROR(parser, open,
                  "this quote is never closed; end the value with \" on the same line");
        return false;
    }
    *value = slice_between(rest->data, close);
    *rest = slice_skip(*rest, value->size + 1);
    if (value->size > FORMAT_LIMIT)
        TDF_ERROR(parser, open, "a quoted value can be at most %d bytes", FORMAT_LIMIT);
    return value->size <= FORMAT_LIMIT;
}

static void check_template(struct tdf_parser *parser, struct slice format)
{
    size_t arguments = 0;
    for (struct piece piece; template_next(&format, &piece);) {
        if (piece.error)
            TDF_ERROR(parser, piece.conversion.data, "'%.*s': %s", SLICE_ARGS(piece.conversion),
                      piece.error);
        else if (piece.storage != STORE_NOTHING && ++arguments == TEMPLATE_ARGUMENT_LIMIT + 1)
            TDF_ERROR(parser, piece.conversion.data, "a template can have at most %d conversions",
                      TEMPLATE_ARGUMENT_LIMIT);
    }
}

static bool take_number(struct tdf_parser *parser, const char *name, struct slice *rest,
                        uint16_t *number)
{
    struct slice token = tdf_take_token(rest);
    uint64_t value;
    if (slice_starts_with(token, "=")) {
        TDF_WARNING(parser, "malformed-attribute", token.data,
                    "%s.%zu: '%s=%.*s' counts as %s=0; write one '='",
                    slice_of(parser->module->name).data, parser->module->definitions.count - 1,
                    name, SLICE_ARGS(token), name);
        value = 0;
    } else if (!slice_to_decimal(token, &value) || value > UINT16_MAX) {
        TDF_ERROR(parser, token.data, "expected a number from 0 to 65535, as in %s=1", name);
        return false;
    }
    *number = (uint16_t)value;
    return true;
}

static bool take_text(struct tdf_parser *parser, enum attribute attribute, struct slice *rest,
                      struct tdft_definition *definition, struct source_detail *detail)
{
    struct slice value;
    if (!take_quoted(parser, rest, &value))
        return false;
    if ((attribute == ASSERT) != (definition->type == TYPE_ASSERT)) {
        TDF_ERROR(parser, value.data,
                  attribute == ASSERT ? "only a TraceAssert has a condition; use Template= here"
                                      : "a TraceAssert has no template; use Assert= here");
        return false;
    }
    const char *copy = arena_copy(&parser->module->strings, value);
    if (attribute == ASSERT) {
        detail->condition = copy;
    } else {
        check_template(parser, value);
        definition->format = copy;
    }
    return true;
}

static void report_unknown(struct tdf_parser *parser, struct slice word, struct slice rest)
{
    struct suggestion suggestion = suggestion_for(word);
    for (size_t i = 0; i < FIRST_IGNORED; i++)
        suggestion_consider(&suggestion, slice_of(attribute_names[i]));
    if (word.size == 0)
        word = tdf_take_token(&rest);
    if (suggestion.best.size > 0)
        TDF_ERROR(parser, word.data, "unknown attribute '%.*s'; did you mean '%.*s'?",
                  SLICE_ARGS(word), SLICE_ARGS(suggestion.best));
    else
        TDF_ERROR(parser, word.data,
                  "unknown attribute '%.*s'; use Overhead, Level, Group, NoEnv, Test, Obsolete, "
                  "Template or Assert, or begin a remark with //",
                  SLICE_ARGS(slice_first(word, 80)));
}

static bool take_attribute(struct tdf_parser *parser, enum attribute attribute, struct slice *rest,
                           struct tdft_definition *definition, struct source_detail *detail)
{
    const char *name = attribute_names[attribute];
    const char *at = rest->data - strlen(name);
    bool has_value = tdf_take_equals(rest);
    bool is_flag = attribute == NO_ENV || attribute == TEST || attribute == OBSOLETE;
    if (attribute < FIRST_IGNORED && has_value == is_flag) {
        TDF_ERROR(parser, at,
                  is_flag ? "%s takes no value; write the word alone" : "%s needs '=' and a value",
                  name);
        return false;
    }
    switch (attribute) {
    case OVERHEAD:
        return take_number(parser, name, rest, &definition->overhead);
    case LEVEL:
        return take_number(parser, name, rest, &definition->level);
    case GROUP:
        definition->groups = tdf_take_list(parser, rest);
        return true;
    case NO_ENV:
        detail->takes_thread = false;
        return true;
    case TEST:
        detail->has_test_macro = true;
        return true;
    case OBSOLETE:
        definition->obsolete = true;
        return true;
    case TEMPLATE:
    case ASSERT:
        return take_text(parser, attribute, rest, definition, detail);
    default:
        TDF_WARNING(parser, "malformed-attribute", at, "%s has no effect", name);
        if (has_value)
            tdf_take_token(rest);
        return true;
    }
}

void tdf_parse_attributes(struct tdf_parser *parser, struct slice rest,
                          struct tdft_definition *definition, struct source_detail *detail)
{
    unsigned seen = 0;
    while (!tdf_at_line_end(rest)) {
        rest = skip_separators(rest);
        struct slice word = slice_take_word(&rest);
        enum attribute attribute = find_attribute(word);
        if (attribute == UNKNOWN) {
            report_unknown(parser, word, rest);
            return;
        }
        if (seen & 1U << attribute)
            TDF_WARNING(parser, "malformed-attribute", word.data,
                        "%s is given twice; the last one counts", attribute_names[attribute]);
        seen |= 1U << attribute;
        if (!take_attribute(parser, attribute, &rest, definition, detail))
            return;
    }
}
