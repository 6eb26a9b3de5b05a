#include "reports/common/section.h"

#include "base/units.h"
#include "base/zone.h"

#include <stdio.h>

enum {
    /* Room for a cycle of locks through C++ names. Only a freak name in a file should reach it. */
    SENTENCE_LIMIT = 4096
};

const char *keep_formatted(struct section *section, const char *format, va_list arguments)
{
    char text[SENTENCE_LIMIT];
    if (vsnprintf(text, sizeof text, format, arguments) >= SENTENCE_LIMIT)
        memcpy(text + sizeof text - sizeof "...", "...", sizeof "...");
    return arena_copy(&section->arena, slice_of(text));
}

const char *keep_and_free(struct section *section, struct sink *text)
{
    const char *kept = arena_copy(&section->arena, sink_slice(text));
    sink_free(text);
    return kept;
}

const char *sentence(struct section *section, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep_formatted(section, format, arguments);
    va_end(arguments);
    return text;
}

void add_finding(struct section *section, int importance, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding finding = {importance, section->findings.count, section->name,
                              keep_formatted(section, format, arguments)};
    va_end(arguments);
    *VECTOR_PUSH(section->findings) = finding;
}

void add_note(struct section *section, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = keep_formatted(section, format, arguments);
    va_end(arguments);
    *VECTOR_PUSH(section->notes) = note;
}

struct table *add_table(struct section *section, const char *key, const char *title,
                        const struct column *columns)
{
    struct table *table = arena_allocate(&section->arena, sizeof *table);
    *table = (struct table){
        .key = key, .title = title, .columns = columns, .shown_rows = 10, .section = section};
    while (columns[table->column_count].key)
        table->column_count++;
    *VECTOR_PUSH(section->tables) = table;
    return table;
}

struct table *add_record(struct section *section, const char *key, const struct column *columns)
{
    struct table *table = add_table(section, key, NULL, columns);
    table->is_record = true;
    return table;
}

void add_row(struct table *table, const struct cell *cells)
{
    for (size_t i = 0; i < table->column_count; i++) {
        struct cell *cell = VECTOR_PUSH(table->cells);
        *cell = cells[i];
        if (cell->text)
            cell->text = arena_copy(&table->section->arena, slice_of(cell->text));
    }
}

static int by_column(const void *left, const void *right, void *column)
{
    const struct cell *a = left;
    const struct cell *b = right;
    size_t i = *(size_t *)column;
    int order = COMPARE(fmax(b[i].number, -INFINITY), fmax(a[i].number, -INFINITY));
    return order ? order : strcmp(slice_of(a->text).data, slice_of(b->text).data);
}

void sort_rows_from(struct table *table, size_t first, size_t column)
{
    if (row_count(table) > first + 1)
        qsort_r(row_at(table, first), row_count(table) - first,
                table->column_count * sizeof(struct cell), by_column, &column);
}

void sort_rows(struct table *table, size_t column)
{
    sort_rows_from(table, 0, column);
}

const struct table *find_table(const struct section *section, const char *key)
{
    for (size_t i = 0; i < section->tables.count; i++) {
        if (strcmp(section->tables.items[i]->key, key) == 0)
            return section->tables.items[i];
    }
    return NULL;
}

static struct point higher(struct point a, struct point b)
{
    return a.value > b.value ? a : b;
}

void series_add(struct series *series, int64_t time_ns, double value)
{
    struct point point = {time_ns, value};
    struct point *points = series->points.items;
    if (series->merged < series->stride) {
        series->merged++;
        points[series->points.count - 1] = higher(points[series->points.count - 1], point);
        return;
    }
    if (series->points.count == SERIES_POINT_LIMIT) {
        series->points.count /= 2;
        for (size_t i = 0; i < series->points.count; i++)
            points[i] = higher(points[2 * i], points[2 * i + 1]);
        series->stride = 2 * series->stride + 1;
    }
    series->merged = 0;
    VECTOR_APPEND(series->points, point);
}

struct chart *add_chart(struct section *section, const char *title, enum unit unit)
{
    struct chart *chart = arena_allocate(&section->arena, sizeof *chart);
    *chart = (struct chart){.title = title, .unit = unit};
    *VECTOR_PUSH(section->charts) = chart;
    return chart;
}

void chart_take(struct chart *chart, const char *name, struct series *series)
{
    series->name = name;
    if (series->points.count > 0)
        *VECTOR_PUSH(chart->series) = *series;
    *series = (struct series){0};
}

int64_t chart_start_ns(const struct chart *chart)
{
    int64_t start_ns = INT64_MAX;
    for (size_t i = 0; i < chart->series.count; i++) {
        int64_t first_ns = chart->series.items[i].points.items[0].time_ns;
        start_ns = first_ns < start_ns ? first_ns : start_ns;
    }
    return start_ns;
}

void put_cell(struct sink *out, enum unit unit, const struct cell *cell)
{
    if (unit == UNIT_TEXT ? !cell->text : !isfinite(cell->number)) {
        sink_char(out, '-');
    } else if (unit == UNIT_TEXT) {
        sink_text(out, cell->text);
    } else if (unit == UNIT_TIME) {
        put_zoned_time(out, cell->time_ns);
    } else if (unit == UNIT_DURATION) {
        put_duration(out, cell->number);
    } else if (unit == UNIT_PERCENT) {
        sink_printf(out, "%.1f%%", cell->number);
    } else if (unit == UNIT_BYTES && fabs(cell->number) >= 1e7) {
        put_byte_size(out, cell->number);
    } else {
        sink_text(out, cell->number < 0 ? "-" : "");
        put_grouped(out, (uint64_t)fmin(fabs(cell->number), 1e19));
        sink_text(out, unit == UNIT_BYTES ? " B" : "");
    }
}

const char *spelled(struct section *section, enum unit unit, double number)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    put_cell(&text, unit, &NUMBER(number));
    return arena_copy(&section->arena, sink_slice(&text));
}

void section_free(struct section *section)
{
    for (size_t i = 0; i < section->verdicts.count; i++)
        verdict_free(&section->verdicts.items[i]);
    free(section->verdicts.items);
    for (size_t i = 0; i < section->tables.count; i++)
        free(section->tables.items[i]->cells.items);
    for (size_t i = 0; i < section->charts.count; i++) {
        struct chart *chart = section->charts.items[i];
        for (size_t j = 0; j < chart->series.count; j++)
            free(chart->series.items[j].points.items);
        free(chart->series.items);
    }
    free(section->tables.items);
    free(section->charts.items);
    free(section->findings.items);
    free(section->notes.items);
    arena_free(&section->arena);
}
