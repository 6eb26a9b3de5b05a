#include "sql/results.h"

#include "base/escape.h"
#include "base/units.h"
#include "export/csv_field.h"
#include "export/json.h"

#include <math.h>
#include <unistd.h>

/* A table's columns are as wide as its first rows need, so that any number can stream. */
enum {
    MEASURED_ROWS = 1000,
    WIDEST_PADDING = 80
};

/* Of what put_if_number leaves. The infinities are spelled as in JSONL, and SQLite has no NaN. */
static struct slice column_text(sqlite3_stmt *statement, int column)
{
    if (sqlite3_column_type(statement, column) == SQLITE_FLOAT)
        return slice_of(sqlite3_column_double(statement, column) < 0 ? "-Infinity" : "Infinity");
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? (struct slice){text, (size_t)sqlite3_column_bytes(statement, column)}
                : slice_of("");
}

static bool put_if_number(struct sink *out, sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    bool is_real = type == SQLITE_FLOAT && isfinite(sqlite3_column_double(statement, column));
    if (type == SQLITE_INTEGER)
        sink_signed(out, sqlite3_column_int64(statement, column));
    else if (is_real)
        put_shortest_real(out, 'g', sqlite3_column_double(statement, column));
    return type == SQLITE_INTEGER || is_real;
}

static int put_csv(struct output *output, sqlite3_stmt *statement)
{
    int count = sqlite3_column_count(statement);
    bool is_terminal = isatty(output->fd);
    struct sink *out = &output->pending;
    for (int i = 0; i < count; i++) {
        struct slice name = slice_of(sqlite3_column_name(statement, i));
        if (slice_is_identifier(name))
            sink_put(out, name);
        else
            put_csv_text(out, name, is_terminal);
        sink_text(out, i + 1 < count ? "," : "\r\n");
    }
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW && output_keep_up(output)) {
        for (int i = 0; i < count; i++) {
            if (!put_if_number(out, statement, i) &&
                sqlite3_column_type(statement, i) != SQLITE_NULL)
                put_csv_text(out, column_text(statement, i), is_terminal);
            sink_text(out, i + 1 < count ? "," : "\r\n");
        }
    }
    return status;
}

static int put_json(struct output *output, sqlite3_stmt *statement)
{
    struct sink *out = &output->pending;
    struct json json;
    json_open(&json);
    sink_char(out, '[');
    int status;
    for (bool is_first = true;
         (status = sqlite3_step(statement)) == SQLITE_ROW && output_keep_up(output);
         is_first = false) {
        sink_text(out, is_first ? "{" : ",\n{");
        for (int i = 0; i < sqlite3_column_count(statement); i++) {
            sink_text(out, i ? "," : "");
            json_text(&json, out, sqlite3_column_name(statement, i));
            sink_char(out, ':');
            if (sqlite3_column_type(statement, i) == SQLITE_NULL)
                sink_text(out, "null");
            else if (!put_if_number(out, statement, i))
                json_string(&json, out, column_text(statement, i));
        }
        sink_char(out, '}');
    }
    sink_text(out, "]\n");
    json_close(&json);
    return status;
}

struct aligned {
    size_t count;
    size_t *widths;
    bool *is_number;
    struct sink cells; /* each followed by a NUL */
    bool is_measured;
};

static void end_cell(struct aligned *table, size_t column, size_t start)
{
    size_t width = terminal_width(slice_skip(sink_slice(&table->cells), start), WIDEST_PADDING);
    if (!table->is_measured && width > table->widths[column])
        table->widths[column] = width;
    sink_char(&table->cells, '\0');
}

static void put_cells(struct sink *out, struct aligned *table)
{
    size_t column = 0;
    for (struct slice rest = sink_slice(&table->cells); rest.size > 0;
         column = (column + 1) % table->count) {
        struct slice cell = slice_take_until(&rest, '\0');
        size_t padding = table->widths[column] - terminal_width(cell, table->widths[column]);
        bool is_last = column + 1 == table->count;
        sink_repeat(out, ' ', table->is_number[column] ? padding : 0);
        sink_put(out, cell);
        sink_repeat(out, ' ', table->is_number[column] || is_last ? 0 : padding);
        sink_text(out, is_last ? "\n" : "  ");
    }
    sink_rewind(&table->cells, 0);
    table->is_measured = true;
}

static int put_table(struct output *output, sqlite3_stmt *statement)
{
    size_t count = (size_t)sqlite3_column_count(statement);
    struct aligned table = {count, allocate(count, sizeof(size_t)), allocate(count, sizeof(bool)),
                            sink_growing(), false};
    for (size_t i = 0; i < count; i++) {
        size_t start = sink_size(&table.cells);
        escape_for_terminal(&table.cells, slice_of(sqlite3_column_name(statement, (int)i)));
        end_cell(&table, i, start);
    }
    int status;
    for (size_t rows = 1;
         (status = sqlite3_step(statement)) == SQLITE_ROW && output_keep_up(output); rows++) {
        for (size_t i = 0; i < count; i++) {
            size_t start = sink_size(&table.cells);
            if (put_if_number(&table.cells, statement, (int)i))
                table.is_number[i] |= !table.is_measured;
            else
                escape_for_terminal(&table.cells, column_text(statement, (int)i));
            end_cell(&table, i, start);
        }
        if (rows >= MEASURED_ROWS)
            put_cells(&output->pending, &table);
    }
    put_cells(&output->pending, &table);
    free(table.widths);
    free(table.is_number);
    sink_free(&table.cells);
    return status;
}

bool put_results(struct output *output, sqlite3_stmt *statement, enum result_style style)
{
    static int (*const writers[])(struct output *, sqlite3_stmt *) = {put_table, put_csv, put_json};
    int status = sqlite3_column_count(statement) > 0 ? writers[style](output, statement)
                                                     : sqlite3_step(statement);
    return status == SQLITE_DONE || status == SQLITE_ROW;
}
