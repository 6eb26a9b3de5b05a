#include "export/csv_field.h"

#include "base/escape.h"

static bool may_be_formula(struct slice text)
{
    struct slice start = slice_trim_left(text);
    if (start.size < text.size && text.data[0] == '\t')
        return true;
    return start.size > 0 && start.data[0] && strchr("=+-@\r\n", start.data[0]);
}

/* Always quoted, since some spreadsheets also split at semicolons and tabs. */
void put_csv_text(struct sink *out, struct slice text)
{
    sink_text(out, may_be_formula(text) ? "\"'" : "\"");
    while (text.size > 0) {
        size_t plain = 0;
        while (plain < text.size && text.data[plain] != '"' && text.data[plain] != '\0')
            plain++;
        repair_utf8(out, slice_first(text, plain));
        if (plain < text.size)
            sink_text(out, text.data[plain] ? "\"\"" : "\\x00");
        text = slice_skip(text, plain + 1);
    }
    sink_char(out, '"');
}
