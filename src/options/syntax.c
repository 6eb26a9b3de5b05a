#include "options/syntax.h"

#include "base/escape.h"

enum {
    QUOTED_LIMIT = 120,
    NESTING_LIMIT = 16
};

bool complain_with(struct complaint *complaint, struct slice culprit, const char *message,
                   struct slice advice)
{
    if (!complaint || complaint->message[0])
        return false;
    complaint->at = culprit.data;
    struct sink out = sink_over(complaint->message, sizeof complaint->message);
    for (struct slice rest = slice_of(message); rest.size > 0;) {
        if (slice_take_prefix(&rest, "{}")) {
            escape_for_terminal(&out, slice_first(culprit, QUOTED_LIMIT));
        } else if (slice_take_prefix(&rest, "{?}")) {
            escape_for_terminal(&out, advice);
        } else {
            sink_char(&out, rest.data[0]);
            rest = slice_skip(rest, 1);
        }
    }
    sink_string(&out);
    return false;
}

bool complain(struct complaint *complaint, struct slice culprit, const char *message)
{
    return complain_with(complaint, culprit, message, slice_of(""));
}

bool complain_unknown(struct complaint *complaint, const char *what,
                      const struct suggestion *suggestion, const char *otherwise)
{
    char buffer[384];
    struct sink message = sink_over(buffer, sizeof buffer);
    sink_text(&message, "unknown ");
    sink_text(&message, what);
    sink_text(&message, " '{}'; ");
    sink_text(&message, suggestion->best.size > 0 ? "did you mean '{?}'?" : otherwise);
    return complain_with(complaint, suggestion->typed, sink_string(&message), suggestion->best);
}

bool list_next(struct list *list, struct slice *item)
{
    if (list->ended)
        return false;
    size_t size = 0;
    for (int depth = 0; size < list->rest.size; size++) {
        char c = list->rest.data[size];
        depth += (c == '{') - (c == '}');
        if (c == ',' && depth == 0)
            break;
    }
    *item = slice_trim(slice_first(list->rest, size));
    list->ended = size == list->rest.size;
    list->rest = slice_skip(list->rest, size + 1);
    return true;
}

size_t list_split(struct slice text, struct slice *items, size_t limit)
{
    for (size_t i = 0; i < limit; i++)
        items[i] = slice_skip(text, text.size);
    size_t count = 0;
    struct list list = list_of(text);
    for (struct slice item; list_next(&list, &item); count++) {
        if (count < limit)
            items[count] = item;
    }
    return count;
}

bool strip_brackets(struct slice *text, char open)
{
    char close = open == '{' ? '}' : ')';
    if (text->size < 2 || text->data[0] != open)
        return false;
    size_t end = 1;
    for (int depth = 1; end < text->size; end++) {
        depth += (text->data[end] == open) - (text->data[end] == close);
        if (depth == 0)
            break;
    }
    if (end != text->size - 1)
        return false;
    *text = slice_trim((struct slice){text->data + 1, text->size - 2});
    return true;
}

bool check_braces(struct slice text, struct complaint *complaint)
{
    size_t open[NESTING_LIMIT] = {0};
    size_t depth = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '{' && depth == NESTING_LIMIT)
            return complain(complaint, slice_skip(text, i), "braces can nest at most 16 deep");
        if (text.data[i] == '}' && depth == 0)
            return complain(complaint, slice_skip(text, i),
                            "unbalanced braces: this '}' has no '{'; add one after the '='");
        if (text.data[i] == '{')
            open[depth++] = i;
        else if (text.data[i] == '}')
            depth--;
    }
    return depth == 0 || complain(complaint, slice_skip(text, open[depth - 1]),
                                  "unbalanced braces: this '{' is never closed; add a '}'");
}
