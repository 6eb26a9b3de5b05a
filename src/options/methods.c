#include "options/methods.h"

enum {
    PATTERN_LIMIT = 1024
};

/* The size of a part at the start of `rest` whose punctuation belongs to the name, or 0. */
static size_t literal_size(struct slice rest)
{
    struct slice after = rest;
    if (slice_take_prefix(&after, "(anonymous namespace)") ||
        slice_take_prefix(&after, "operator()") || slice_take_prefix(&after, "operator/") ||
        slice_take_prefix(&after, "..."))
        return rest.size - after.size;
    if (!slice_take_prefix(&after, "operator"))
        return 0;
    /* A conversion operator may also stand before the comma of a list. */
    if (slice_is(after, ",") || slice_starts_with(after, ",(") || slice_starts_with(after, ",,"))
        return rest.size - after.size + 1;
    while (after.size > 0 && strchr("<=>-", after.data[0]))
        after = slice_skip(after, 1);
    /* In binary_operator<int>, the bracket is a template's. */
    return after.size > 0 && ascii_is_word(after.data[0]) ? 0 : rest.size - after.size;
}

static int nesting_step(char c)
{
    return (c == '(' || c == '<') - (c == ')' || c == '>');
}

/* The offset of the first of `wanted` that is not within brackets, or else the size. */
static size_t find_outermost(struct slice text, const char *wanted)
{
    int depth = 0;
    for (size_t at = 0; at < text.size;) {
        size_t literal = literal_size(slice_skip(text, at));
        if (literal == 0 && depth <= 0 && strchr(wanted, text.data[at]))
            return at;
        depth += literal ? 0 : nesting_step(text.data[at]);
        at += literal ? literal : 1;
    }
    return text.size;
}

bool names_java_methods(struct slice patterns)
{
    return find_outermost(patterns, "./") < patterns.size;
}

bool pattern_next(struct slice *patterns, struct slice *pattern)
{
    if (patterns->size == 0)
        return false;
    size_t size = find_outermost(*patterns, ",");
    *pattern = slice_trim(slice_first(*patterns, size));
    *patterns = slice_skip(*patterns, size + 1);
    return true;
}

bool pattern_has_types(struct slice pattern)
{
    return find_outermost(pattern, "(<") < pattern.size;
}

static bool is_operator_word(struct slice text)
{
    struct slice before = slice_first(text, text.size - (sizeof "operator" - 1));
    return slice_ends_with(text, "operator") &&
           (before.size == 0 || !ascii_is_word(before.data[before.size - 1]));
}

/* `rest` follows a space. */
static bool may_begin_name(struct slice rest)
{
    struct slice word = slice_first(rest, find_outermost(rest, " :&*#"));
    if (word.size == 0 || (strchr("(<[", word.data[0]) && literal_size(word) == 0))
        return false;
    return !slice_is(word, "const") && !slice_is(word, "volatile") &&
           !slice_starts_with(rest, "type#");
}

/* The name of a template's instance begins with the type that it returns. */
static struct slice without_return_type(struct slice pattern)
{
    for (struct slice rest = pattern; rest.size > 0;) {
        struct slice word = slice_first(rest, find_outermost(rest, " "));
        if (is_operator_word(word))
            break;
        rest = slice_skip(rest, word.size + 1);
        if (may_begin_name(rest))
            pattern = rest;
    }
    return pattern;
}

/* Those that are spelled with a space and are no conversion. */
static bool is_operator_keyword(struct slice rest)
{
    struct slice word = slice_first(rest, find_outermost(rest, "([<"));
    return slice_is(word, "new") || slice_is(word, "delete") || slice_is(word, "co_await");
}

void put_plain_name(struct sink *out, struct slice name)
{
    struct slice rest = without_return_type(name);
    while (rest.size > 0) {
        size_t size = find_outermost(rest, "(<[ ");
        sink_put(out, slice_first(rest, size));
        rest = slice_skip(rest, size);
        if (slice_take_prefix(&rest, "[abi:")) {
            slice_take_until(&rest, ']');
        } else if (slice_take_prefix(&rest, "[]")) {
            sink_text(out, "[]");
        } else if (slice_take_prefix(&rest, " type#")) {
            sink_text(out, " type#");
        } else if (is_operator_word(sink_slice(out)) && slice_take_prefix(&rest, " ")) {
            if (!is_operator_keyword(rest))
                return;
            sink_char(out, ' ');
        } else {
            /* A qualifier such as const goes with the brackets before it. */
            rest = slice_skip(rest, find_outermost(rest, ":*#"));
        }
    }
}

static bool wildcards_match(struct slice pattern, struct slice name)
{
    size_t at = 0;
    size_t after_star = 0;
    size_t resume = 0;
    for (size_t taken = 0; taken < name.size;) {
        if (at < pattern.size && pattern.data[at] == '*') {
            after_star = ++at;
            resume = taken;
        } else if (at < pattern.size && pattern.data[at] == name.data[taken]) {
            at++;
            taken++;
        } else if (after_star > 0) {
            at = after_star;
            taken = ++resume;
        } else {
            return false;
        }
    }
    while (at < pattern.size && pattern.data[at] == '*')
        at++;
    return at == pattern.size;
}

bool pattern_matches(struct slice pattern, struct slice name)
{
    if (!pattern_has_types(pattern))
        return pattern.size > 0 && wildcards_match(pattern, name);
    char buffer[PATTERN_LIMIT];
    struct sink plain = sink_over(buffer, sizeof buffer);
    put_plain_name(&plain, pattern);
    return wildcards_match(sink_slice(&plain), name);
}

bool patterns_choose(struct slice patterns, struct slice name, bool is_chosen)
{
    for (struct slice pattern; pattern_next(&patterns, &pattern);) {
        bool is_negated = slice_take_prefix(&pattern, "!");
        if (is_chosen == is_negated && pattern_matches(pattern, name))
            is_chosen = !is_negated;
    }
    return is_chosen;
}
