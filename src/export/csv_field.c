#include "export/csv_field.h"

#include "base/escape.h"

/* Spreadsheets in East Asian locales take the full-width = + - and @ for the usual ones. */
static bool starts_with_wide_operator(struct slice text)
{
    uint32_t code = 0;
    utf8_character(text, &code);
    return code == 0xff1d || code == 0xff0b || code == 0xff0d || code == 0xff20;
}

static bool may_be_formula(struct slice text)
{
    struct slice start = slice_trim_left(text);
    if (start.size < text.size && text.data[0] == '\t')
        return true;
    if (start.size > 0 && (uint8_t)start.data[0] >= 0x80)
        return starts_with_wide_operator(start);
    return start.size > 0 && start.data[0] && strchr("=+-@\r\n", start.data[0]);
}

/* Always quoted, since some spreadsheets also split at semicolons and tabs. */
void put_csv_text(struct sink *out, struct slice text, bool is_terminal)
{
    sink_text(out, may_be_formula(text) ? "\"'" : "\"");
    while (text.size > 0) {
        size_t plain = 0;
        while (plain < text.size && text.data[plain] != '"' && text.data[plain] != '\0')
            plain++;
        (is_terminal ? escape_for_terminal : repair_utf8)(out, slice_first(text, plain));
        if (plain < text.size)
            sink_text(out, text.data[plain] ? "\"\"" : "\\x00");
        text = slice_skip(text, plain + 1);
    }
    sink_char(out, '"');
}
