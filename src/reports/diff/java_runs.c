#include "reports/diff/java_runs.h"

#include "base/text_search.h"

#include <fnmatch.h>

static struct slice up_to(struct slice text, const char *part)
{
    struct slice rest;
    split_at_first(text, part, &text, &rest);
    return text;
}

static struct slice without_last_digits(struct slice text)
{
    while (text.size > 0 && ascii_is_digit(text.data[text.size - 1]))
        text.size--;
    return text;
}

void put_stable_name(struct sink *out, struct slice method)
{
    struct slice head = up_to(method, "(");
    const char *dot = memrchr(head.data, '.', head.size);
    struct slice class_name = dot ? slice_between(head.data, dot) : slice_first(head, 0);
    /* A hidden class's name ends with its address. */
    struct slice stable = up_to(class_name, "/0x");
    size_t lambda = up_to(stable, "$$Lambda").size;
    struct slice stem = without_last_digits(stable);
    if (lambda < stable.size)
        stable.size = lambda + strlen("$$Lambda");
    else if (slice_ends_with(stem, "$Proxy") ||
             (slice_contains(stem, "reflect/Generated") && slice_ends_with(stem, "Accessor")))
        stable = stem;
    sink_put(out, stable);
    sink_put(out, slice_skip(method, class_name.size));
}

/* The patterns of all methods= options, each with a comma after it. */
static void put_patterns(struct sink *out, const struct model *model)
{
    for (size_t i = 0; i < model->processes.count && sink_size(out) == 0; i++) {
        for (struct slice rest = slice_of(model->processes.items[i]->options); rest.size > 0;) {
            struct slice option = slice_take_line(&rest);
            if (!slice_is(slice_take_until(&option, '='), "methods"))
                continue;
            for (size_t at = 0; at < option.size; at++) {
                if (option.data[at] != '{' && option.data[at] != '}')
                    sink_char(out, option.data[at]);
            }
            sink_char(out, ',');
        }
    }
}

/* "pkg/Class.method", where "()" may follow, and a class alone stands for all its methods. */
static bool pattern_matches(struct slice pattern, const char *method)
{
    pattern = up_to(pattern, "(");
    struct sink glob = sink_growing();
    sink_put(&glob, pattern);
    sink_text(&glob, memchr(pattern.data, '.', pattern.size) ? "(*" : ".*");
    bool matches = fnmatch(sink_string(&glob), method, 0) == 0;
    sink_free(&glob);
    return matches;
}

bool may_trace_method(const struct model *model, const char *method)
{
    struct sink patterns = sink_growing();
    put_patterns(&patterns, model);
    bool is_traced = sink_size(&patterns) == 0;
    for (struct slice rest = sink_slice(&patterns); rest.size > 0;) {
        struct slice pattern = slice_trim(slice_take_until(&rest, ','));
        bool excludes = slice_take_prefix(&pattern, "!");
        if (pattern_matches(pattern, method))
            is_traced = !excludes;
    }
    sink_free(&patterns);
    return is_traced;
}

bool trace_same_methods(const struct model *one, const struct model *other)
{
    struct sink patterns[] = {sink_growing(), sink_growing()};
    put_patterns(&patterns[0], one);
    put_patterns(&patterns[1], other);
    bool are_same = sink_size(&patterns[0]) == 0 || sink_size(&patterns[1]) == 0 ||
                    slice_equals(sink_slice(&patterns[0]), sink_slice(&patterns[1]));
    sink_free(&patterns[0]);
    sink_free(&patterns[1]);
    return are_same;
}
