#include "analysis/plain_name.h"

static size_t size_before_any(struct slice text, const char *stops)
{
    size_t size = 0;
    while (size < text.size && !strchr(stops, text.data[size]))
        size++;
    return size;
}

static void skip_brackets(struct slice *rest)
{
    int depth = 0;
    do {
        depth += (strchr("(<[", rest->data[0]) != NULL) - (strchr(")>]", rest->data[0]) != NULL);
        *rest = slice_skip(*rest, 1);
    } while (depth > 0 && rest->size > 0);
}

/* After the word "operator". Of a conversion, only that word counts. */
static void copy_operator_sign(struct sink *out, struct slice *rest)
{
    const char *start = rest->data;
    if (slice_take_prefix(rest, " new") || slice_take_prefix(rest, " delete"))
        slice_take_prefix(rest, "[]");
    else if (slice_starts_with(*rest, "<"))
        *rest = slice_skip(*rest, size_before_any(*rest, "( "));
    else if (!slice_take_prefix(rest, "()"))
        *rest = slice_skip(*rest, size_before_any(*rest, "(< "));
    sink_put(out, slice_between(start, rest->data));
    *rest = slice_skip(*rest, size_before_any(*rest, "("));
}

void put_plain_name(struct sink *out, struct slice demangled)
{
    for (struct slice rest = demangled; rest.size > 0;) {
        struct slice word = slice_take_word(&rest);
        if (word.size > 0) {
            sink_put(out, word);
            if (slice_equals(word, slice_of("operator")))
                copy_operator_sign(out, &rest);
        } else if (slice_take_prefix(&rest, "(anonymous namespace)")) {
            sink_text(out, "(anonymous namespace)");
        } else if (slice_take_prefix(&rest, "{unnamed type")) {
            sink_text(out, "{unnamed type");
        } else if (strchr("(<[", rest.data[0])) {
            skip_brackets(&rest);
        } else if (slice_take_prefix(&rest, " const") || slice_take_prefix(&rest, " &&") ||
                   slice_take_prefix(&rest, " &")) {
            continue;
        } else if (slice_take_prefix(&rest, " ")) {
            /* What came before was the type that a template's instance returns. */
            sink_rewind(out, 0);
        } else {
            sink_char(out, rest.data[0]);
            rest = slice_skip(rest, 1);
        }
    }
}
