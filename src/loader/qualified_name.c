/* The grammar is that of the Itanium C++ ABI. Types are only passed over. */
#include "loader/qualified_name.h"

struct reading {
    struct slice rest;
    struct sink *out;
    struct slice last_name; /* which a constructor repeats */
    bool needs_separator;
};

struct spelling {
    char code[3];
    char text[15];
};

static const struct spelling operators[] = {
    {"nw", " new"}, {"na", " new[]"}, {"dl", " delete"}, {"da", " delete[]"}, {"aw", " co_await"},
    {"ps", "+"},    {"ng", "-"},      {"ad", "&"},       {"de", "*"},         {"co", "~"},
    {"pl", "+"},    {"mi", "-"},      {"ml", "*"},       {"dv", "/"},         {"rm", "%"},
    {"an", "&"},    {"or", "|"},      {"eo", "^"},       {"aS", "="},         {"pL", "+="},
    {"mI", "-="},   {"mL", "*="},     {"dV", "/="},      {"rM", "%="},        {"aN", "&="},
    {"oR", "|="},   {"eO", "^="},     {"ls", "<<"},      {"rs", ">>"},        {"lS", "<<="},
    {"rS", ">>="},  {"eq", "=="},     {"ne", "!="},      {"lt", "<"},         {"gt", ">"},
    {"le", "<="},   {"ge", ">="},     {"ss", "<=>"},     {"nt", "!"},         {"aa", "&&"},
    {"oo", "||"},   {"pp", "++"},     {"mm", "--"},      {"cm", ","},         {"pm", "->*"},
    {"pt", "->"},   {"cl", "()"},     {"ix", "[]"},
};

static const struct spelling abbreviations[] = {
    {"Sa", "allocator"},     {"Sb", "basic_string"},  {"Ss", "basic_string"},
    {"Si", "basic_istream"}, {"So", "basic_ostream"}, {"Sd", "basic_iostream"},
};

static const char *take_spelling(struct slice *rest, const struct spelling *table, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (rest->size >= 2 && memcmp(rest->data, table[i].code, 2) == 0) {
            *rest = slice_skip(*rest, 2);
            return table[i].text;
        }
    }
    return NULL;
}

static bool starts_with_any(struct slice rest, const char *letters)
{
    return rest.size > 0 && strchr(letters, rest.data[0]);
}

/* Case matters here, as it does not to slice_take_prefix. */
static bool take(struct slice *rest, const char *code)
{
    size_t size = strlen(code);
    if (rest->size < size || memcmp(rest->data, code, size) != 0)
        return false;
    *rest = slice_skip(*rest, size);
    return true;
}

static bool starts_with_digit(struct slice rest)
{
    return rest.size > 0 && ascii_is_digit(rest.data[0]);
}

static struct slice take_identifier(struct slice *rest)
{
    uint64_t size = 0;
    slice_to_decimal(slice_take_digits(rest), &size);
    struct slice identifier = slice_first(*rest, size);
    *rest = slice_skip(*rest, identifier.size);
    return identifier;
}

static void skip_to_end(struct slice *rest);

/* After an L. A number that is a value must not be taken for the length of a name. */
static void skip_literal(struct slice *rest)
{
    if (take(rest, "_Z")) {
        skip_to_end(rest);
        return;
    }
    if (starts_with_digit(*rest)) {
        take_identifier(rest);
        /* With no value, the L only marked a static function's name. */
        struct slice after = *rest;
        take(&after, "n");
        if (slice_take_digits(&after).size == 0 || !starts_with_any(after, "E"))
            return;
    } else if (take(rest, "N")) {
        skip_to_end(rest);
    } else if (take(rest, "St")) {
        take_identifier(rest);
    } else if (take(rest, "S")) {
        slice_take_until(rest, '_');
    }
    slice_take_until(rest, 'E');
}

/* Passes over one token of a type, and says by how much the count of awaited Es changes. */
static int skip_token(struct slice *rest)
{
    if (starts_with_digit(*rest)) {
        take_identifier(rest);
        return 0;
    }
    if (take(rest, "DT") || take(rest, "Dt"))
        return 1;
    bool is_lambda = take(rest, "Ul");
    if (is_lambda)
        skip_to_end(rest);
    if (is_lambda || take(rest, "Ut") || take(rest, "Dv") || take(rest, "A")) {
        slice_take_until(rest, '_');
        return 0;
    }
    char letter = rest->data[0];
    *rest = slice_skip(*rest, 1);
    bool is_lower_next = rest->size > 0 && rest->data[0] >= 'a';
    if (letter == 'L')
        skip_literal(rest);
    else if (strchr("ST", letter) && !is_lower_next)
        slice_take_until(rest, '_');
    else if (strchr("SD", letter) || (letter == 'C' && starts_with_digit(*rest)))
        *rest = slice_skip(*rest, 1);
    return letter == 'E' ? -1 : strchr("INFXJZ", letter) != NULL;
}

/* Up to and including the E that closes what has been opened. */
static void skip_to_end(struct slice *rest)
{
    for (int depth = 1; depth > 0 && rest->size > 0;)
        depth += skip_token(rest);
}

static void put_part(struct reading *reading, const char *prefix, struct slice part)
{
    sink_text(reading->out, reading->needs_separator ? "::" : "");
    sink_text(reading->out, prefix);
    sink_put(reading->out, part);
    reading->needs_separator = true;
}

static void read_unnamed(struct reading *reading, const char *kind)
{
    uint64_t number;
    bool is_first = !slice_to_decimal(slice_take_until(&reading->rest, '_'), &number);
    put_part(reading, kind, slice_of("#"));
    sink_unsigned(reading->out, is_first ? 1 : number + 2);
    sink_char(reading->out, '}');
}

static void read_name(struct reading *reading);

/* Demanglers call an inherited constructor by the name of the base class, which follows. */
static void read_inherited_constructor(struct reading *reading)
{
    char unwanted[1];
    struct sink nowhere = sink_over(unwanted, sizeof unwanted);
    struct reading base = {reading->rest, &nowhere, .last_name = reading->last_name};
    read_name(&base);
    put_part(reading, "", base.last_name);
}

static bool read_special_part(struct reading *reading)
{
    struct slice *rest = &reading->rest;
    const char *text;
    if (take(rest, "Ul")) {
        skip_to_end(rest);
        read_unnamed(reading, "{lambda");
    } else if (take(rest, "Ut")) {
        read_unnamed(reading, "{unnamed type");
    } else if (take(rest, "CI1") || take(rest, "CI2")) {
        read_inherited_constructor(reading);
        return false;
    } else if (starts_with_any(*rest, "CD")) {
        put_part(reading, rest->data[0] == 'D' ? "~" : "", reading->last_name);
        return false;
    } else if ((text = take_spelling(rest, operators, COUNT_OF(operators)))) {
        put_part(reading, "operator", slice_of(text));
    } else {
        if (take(rest, "cv") || take(rest, "li"))
            put_part(reading, "operator", slice_of(""));
        return false;
    }
    return true;
}

/* False if nothing more can be read. */
static bool read_part(struct reading *reading)
{
    struct slice *rest = &reading->rest;
    if (take(rest, "St"))
        put_part(reading, "std", slice_of(""));
    take(rest, "L");
    const char *text = take_spelling(rest, abbreviations, COUNT_OF(abbreviations));
    if (text || starts_with_digit(*rest)) {
        reading->last_name = text ? slice_of(text) : take_identifier(rest);
        struct slice name = reading->last_name;
        put_part(reading, text ? "std::" : "",
                 take(&name, "_GLOBAL__N") ? slice_of("(anonymous namespace)") : name);
    } else if (!read_special_part(reading)) {
        return false;
    }
    while (take(rest, "B"))
        take_identifier(rest);
    if (take(rest, "I"))
        skip_to_end(rest);
    take(rest, "M");
    return true;
}

/* Leaves `rest` after the name, even one that ends in a constructor. */
static void read_name(struct reading *reading)
{
    struct slice *rest = &reading->rest;
    if (!take(rest, "N")) {
        read_part(reading);
        return;
    }
    while (starts_with_any(*rest, "rVKROH"))
        *rest = slice_skip(*rest, 1);
    while (!starts_with_any(*rest, "E") && read_part(reading))
        continue;
    skip_to_end(rest);
}

void put_qualified_name(struct sink *out, struct slice symbol)
{
    symbol = slice_take_until(&symbol, '@');
    struct reading reading = {slice_take_until(&symbol, '.'), .out = out};
    if (!take(&reading.rest, "_Z")) {
        sink_put(out, reading.rest);
        return;
    }
    /* Each Z is a function that the rest is local to. */
    size_t enclosing = 0;
    while (take(&reading.rest, "Z"))
        enclosing++;
    for (read_name(&reading); enclosing > 0; enclosing--) {
        skip_to_end(&reading.rest);
        read_name(&reading);
    }
}
