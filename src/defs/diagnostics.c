#include "defs/diagnostics.h"

#include "base/escape.h"

#include <stdarg.h>

enum {
    SHOWN_ERROR_LIMIT = 200,
    CONTEXT_BYTES = 100
};

static void put_source(struct sink *out, struct slice text)
{
    while (text.size > 0) {
        const char *end = slice_end(text);
        struct slice run = slice_take_until(&text, '\t');
        escape_for_terminal(out, run);
        if (slice_end(run) < end)
            sink_char(out, ' ');
    }
}

static void put_excerpt(struct sink *out, struct location location)
{
    struct slice before = slice_between(location.line.data, location.at);
    struct slice after = slice_skip(location.line, before.size);
    size_t start = sink_size(out);
    sink_text(out, before.size > CONTEXT_BYTES ? "    ..." : "    ");
    put_source(out,
               slice_skip(before, before.size > CONTEXT_BYTES ? before.size - CONTEXT_BYTES : 0));
    size_t column = terminal_width(slice_skip(sink_slice(out), start), SIZE_MAX);
    put_source(out, slice_first(after, CONTEXT_BYTES));
    sink_text(out, after.size > CONTEXT_BYTES ? "...\n" : "\n");
    sink_repeat(out, ' ', column);
    sink_text(out, "^\n");
}

static void say_no_more(FILE *stream, const char *path)
{
    struct sink out = sink_growing();
    escape_for_terminal(&out, slice_of(path));
    fprintf(stream, "%s: further errors are not shown\n", sink_string(&out));
    sink_free(&out);
}

void diagnose(struct diagnostics *diagnostics, enum severity severity, const char *rule,
              struct location location, const char *format, ...)
{
    if (rule && slice_lists(slice_of(diagnostics->disabled_rules), slice_of(rule)))
        return;
    bool is_error = severity == SEVERITY_ERROR;
    diagnostics->errors += is_error;
    diagnostics->warnings += !is_error;
    if (!diagnostics->stream || (!is_error && diagnostics->hide_warnings))
        return;
    if (diagnostics->errors > SHOWN_ERROR_LIMIT) {
        if (is_error && diagnostics->errors == SHOWN_ERROR_LIMIT + 1)
            say_no_more(diagnostics->stream, location.path);
        return;
    }
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    struct sink out = sink_growing();
    escape_for_terminal(&out, slice_of(location.path));
    if (location.line_number > 0)
        sink_printf(&out, ":%zu", location.line_number);
    if (location.at)
        sink_printf(&out, ":%td", location.at - location.line.data + 1);
    sink_text(&out, is_error ? ": error: " : ": warning: ");
    escape_for_terminal(&out, slice_of(message));
    if (rule)
        sink_printf(&out, " [%s]", rule);
    sink_char(&out, '\n');
    if (location.at)
        put_excerpt(&out, location);
    fputs(sink_string(&out), diagnostics->stream);
    sink_free(&out);
}
