#include "views/html/sections.h"

#include "views/html/flames.h"
#include "views/views.h"

static void gen_frames(const struct page *page, const char *const *frames)
{
    size_t count = 0;
    yajl_gen_array_open(page->json);
    for (; frames[count] && count < page->rows; count++)
        gen_shown_text(page, frames[count]);
    if (frames[count])
        gen_text(page->json, "...");
    yajl_gen_array_close(page->json);
}

/* A figure comes with its number, for sorting. */
static void gen_cell(const struct page *page, enum unit unit, const struct cell *cell)
{
    if (unit == UNIT_FRAMES) {
        gen_frames(page, cell->frames);
    } else if (unit == UNIT_TEXT || !isfinite(cell->number)) {
        gen_shown_text(page, unit == UNIT_TEXT ? cell->text : NULL);
    } else {
        char buffer[4 * SINK_RESERVE_LIMIT];
        struct sink text = sink_over(buffer, sizeof buffer);
        put_cell(&text, unit, cell);
        yajl_gen_array_open(page->json);
        gen_text(page->json, sink_string(&text));
        gen_number(page->json, unit == UNIT_TIME
                                   ? (double)elapsed_ns(page->origin.time_ns, cell->time_ns)
                                   : cell->number);
        yajl_gen_array_close(page->json);
    }
}

static void gen_table(const struct page *page, const struct table *table)
{
    yajl_gen json = page->json;
    size_t first = first_shown_row(table, page->rows);
    yajl_gen_map_open(json);
    gen_text_member(json, "key", table->key);
    gen_shown_member(page, "title", table->title);
    gen_number_member(json, "count", (double)row_count(table));
    gen_array_member(json, "columns");
    for (size_t i = 0; i < table->column_count; i++) {
        yajl_gen_map_open(json);
        gen_text_member(json, "title", table->columns[i].title);
        gen_number_member(json, "unit", table->columns[i].unit);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    gen_array_member(json, "rows");
    for (size_t row = first; row < row_count(table) && row < first + page->rows; row++) {
        yajl_gen_array_open(json);
        for (size_t i = 0; i < table->column_count; i++)
            gen_cell(page, table->columns[i].unit, &row_at(table, row)[i]);
        yajl_gen_array_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void gen_series(const struct page *page, const struct series *series)
{
    yajl_gen json = page->json;
    yajl_gen_map_open(json);
    gen_shown_member(page, "name", series->name);
    gen_array_member(json, "times");
    for (size_t i = 0; i < series->points.count; i++)
        gen_position(page, series->points.items[i].time_ns);
    yajl_gen_array_close(json);
    gen_array_member(json, "values");
    for (size_t i = 0; i < series->points.count; i++)
        gen_number(json, series->points.items[i].value);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void gen_chart(const struct page *page, const struct chart *chart)
{
    yajl_gen json = page->json;
    yajl_gen_map_open(json);
    gen_text_member(json, "title", chart->title);
    gen_number_member(json, "unit", chart->unit);
    gen_number_member(json, "hasBars", chart->kind == CHART_BARS);
    gen_array_member(json, "series");
    for (size_t i = 0; i < chart->series.count; i++)
        gen_series(page, &chart->series.items[i]);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

/* The page has the events themselves. */
static bool is_wanted(const struct table *table)
{
    return row_count(table) > 0 && strcmp(table->key, "last_events") != 0;
}

void gen_section(const struct page *page, const struct section *section)
{
    yajl_gen json = page->json;
    yajl_gen_map_open(json);
    gen_text_member(json, "name", section->name);
    gen_text_member(json, "title", section->title);
    gen_shown_list(page, "notes", section->notes.items, section->notes.count);
    gen_array_member(json, "tables");
    for (size_t i = 0; i < section->tables.count; i++) {
        if (is_wanted(section->tables.items[i]))
            gen_table(page, section->tables.items[i]);
    }
    yajl_gen_array_close(json);
    gen_array_member(json, "charts");
    for (size_t i = 0; i < section->charts.count; i++) {
        if (section->charts.items[i]->series.count > 0)
            gen_chart(page, section->charts.items[i]);
    }
    yajl_gen_array_close(json);
    gen_array_member(json, "flames");
    gen_flames(page, section);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}
