#include "views/views.h"

#include "base/escape.h"
#include "views/java_names.h"
#include "views/verdict_text.h"

enum {
    COLUMN_LIMIT = 16,
    CELL_WIDTH = 60,
    LAST_CELL_WIDTH = 100,
    OVERVIEW_ROWS = 4,
    SHOWN_FRAMES = 6,
    LINE_WIDTH = 110
};

static void put_escaped(struct sink *out, const char *text)
{
    escape_for_terminal(out, slice_of(text));
}

/* Frames are no column here, but lines under their row. */
static size_t columns_in_line(const struct table *table)
{
    return table->column_count - (table->columns[table->column_count - 1].unit == UNIT_FRAMES);
}

static void put_frames(struct sink *out, const char *const *frames, bool is_whole)
{
    size_t count = 0;
    for (; frames[count]; count++) {
        if (count >= SHOWN_FRAMES && !is_whole)
            continue;
        sink_text(out, "      at ");
        put_escaped(out, frames[count]);
        sink_char(out, '\n');
    }
    if (count > SHOWN_FRAMES && !is_whole)
        sink_printf(out, "      and %zu more\n", count - SHOWN_FRAMES);
}

/* Returns the width of what it put. */
static size_t put_cut_cell(struct sink *out, const struct table *table, const struct cell *row,
                           size_t column, bool is_whole)
{
    struct sink plain = sink_growing();
    if (row)
        put_cell(&plain, table->columns[column].unit, &row[column]);
    else
        sink_text(&plain, table->columns[column].title);
    size_t limit =
        is_whole ? SIZE_MAX : (column + 1 == columns_in_line(table) ? LAST_CELL_WIDTH : CELL_WIDTH);
    if (row && sink_size(&plain) > limit && table->columns[column].unit == UNIT_TEXT) {
        sink_rewind(&plain, 0);
        put_short_method(&plain, slice_of(row[column].text), limit);
    }
    struct slice text = sink_slice(&plain);
    size_t kept = text.size > limit ? limit - 3 : text.size;
    while (kept < text.size && (text.data[kept] & 0xc0) == 0x80)
        kept++;
    size_t start = sink_size(out);
    escape_for_terminal(out, slice_first(text, kept));
    sink_text(out, kept < text.size ? "..." : "");
    sink_free(&plain);
    return terminal_width(slice_skip(sink_slice(out), start), SIZE_MAX);
}

static void put_row(struct sink *out, const struct table *table, const struct cell *row,
                    const size_t *widths, bool is_whole)
{
    size_t count = columns_in_line(table);
    for (size_t column = 0; column < count; column++) {
        sink_text(out, "  ");
        size_t start = sink_size(out);
        size_t padding = widths[column] - put_cut_cell(out, table, row, column, is_whole);
        enum unit unit = table->columns[column].unit;
        if (unit != UNIT_TEXT && unit != UNIT_TIME)
            sink_pad_left(out, start, sink_size(out) - start + padding, ' ');
        else if (column + 1 < count)
            sink_repeat(out, ' ', padding);
    }
    sink_char(out, '\n');
    if (row && count < table->column_count)
        put_frames(out, row[count].frames, is_whole);
}

static void put_table(struct sink *out, const struct table *table, size_t limit, bool is_whole)
{
    size_t first = first_shown_row(table, limit);
    size_t rows = row_count(table);
    size_t end = first + limit < rows ? first + limit : rows;
    size_t widths[COLUMN_LIMIT] = {0};
    size_t start = sink_size(out);
    for (size_t row = first; row <= end; row++) {
        for (size_t column = 0; column < columns_in_line(table); column++) {
            size_t width =
                put_cut_cell(out, table, row < end ? row_at(table, row) : NULL, column, is_whole);
            widths[column] = width > widths[column] ? width : widths[column];
        }
        sink_rewind(out, start);
    }
    sink_printf(out, "\n  %s", table->title);
    size_t total = rows + table->rows_left_out;
    if (end - first < total && !table->keeps_end)
        sink_printf(out, " (%zu of %zu)", end - first, total);
    sink_text(out, ":\n");
    put_row(out, table, NULL, widths, is_whole);
    for (size_t row = first; row < end; row++)
        put_row(out, table, row_at(table, row), widths, is_whole);
}

static void put_record(struct sink *out, const struct table *table)
{
    size_t line_start = sink_size(out);
    for (size_t column = 0; column < table->column_count; column++) {
        const struct cell *cell = &row_at(table, 0)[column];
        if (table->columns[column].unit == UNIT_TEXT ? !cell->text : isnan(cell->number))
            continue;
        size_t start = sink_size(out);
        sink_printf(out, "%s%s: ", start > line_start ? "   " : "  ", table->columns[column].title);
        put_cut_cell(out, table, row_at(table, 0), column, false);
        if (sink_size(out) - line_start > LINE_WIDTH && start > line_start) {
            out->begin[start] = '\n';
            line_start = start + 1;
        }
    }
    sink_text(out, sink_size(out) > line_start ? "\n" : "");
}

static void put_notes(struct sink *out, const struct section *section)
{
    for (size_t i = 0; i < section->notes.count; i++) {
        sink_text(out, i == 0 && section->has_data ? "\n  Note: " : "  Note: ");
        put_escaped(out, section->notes.items[i]);
        sink_char(out, '\n');
    }
}

static void put_section(struct sink *out, const struct document *document,
                        const struct section *section)
{
    sink_printf(out, "%s%s", sink_size(out) > 0 ? "\n" : "", section->title);
    sink_printf(out, document->is_overview ? " (tdftrace report %s)\n" : "\n", section->name);
    for (size_t i = 0; i < section->tables.count; i++) {
        const struct table *table = section->tables.items[i];
        bool is_brief = document->is_overview && !document->shows_all;
        size_t limit =
            is_brief && strcmp(table->key, "open_calls") != 0 ? OVERVIEW_ROWS : table->shown_rows;
        if (row_count(table) == 0 || (is_brief && table->is_detail))
            continue;
        if (table->is_record)
            put_record(out, table);
        else
            put_table(out, table, document->shows_all ? row_count(table) : limit,
                      document->shows_all);
    }
    put_notes(out, section);
}

static void put_incidents(struct sink *out, const struct document *document)
{
    const struct section *section = document->verdicts;
    const struct table *table = find_table(section, "incidents");
    if (section->verdicts.count > 1)
        sink_printf(out, "Verdicts%s\n", document->is_overview ? " (tdftrace report verdict)" : "");
    if (table)
        put_table(out, table, row_count(table), document->shows_all);
    if (section->verdicts.count > 1)
        put_notes(out, section);
    put_verdicts(out, document);
    if (section->verdicts.count == 1)
        put_notes(out, section);
}

static void put_findings(struct sink *out, const struct document *document)
{
    size_t number = 0;
    for (size_t i = 0; i < document->findings.count; i++) {
        const struct finding *finding = &document->findings.items[i];
        if (is_of_verdict(finding))
            continue;
        if (number == 0)
            sink_text(out, sink_size(out) > 0 ? "\nFindings\n" : "Findings\n");
        sink_printf(out, "%3zu. ", ++number);
        put_escaped(out, finding->text);
        sink_char(out, '\n');
    }
}

void put_text_view(struct sink *out, const struct document *document)
{
    if (document->verdicts)
        put_incidents(out, document);
    put_findings(out, document);
    for (size_t i = 0; i < document->sections.count; i++)
        put_section(out, document, document->sections.items[i]);
}
