/* One page that loads nothing. Its script builds it from the data, always as text nodes. */
#include "views/generator.h"
#include "views/verdict_words.h"
#include "views/views.h"

#include "base/escape.h"
#include "base/json_generator.h"

/* Written by the build from the files in page/. */
extern const char page_html[], page_css[], page_js[];

enum {
    PAGE_DATA_LIMIT = 4500000
};

struct page {
    yajl_gen json;
    size_t rows;        /* of a table */
    size_t flame_nodes; /* roughly */
    size_t text_size;
};

static void gen_shown_text(const struct page *page, const char *text)
{
    struct sink shown = sink_growing();
    escape_for_terminal(&shown, slice_first(slice_of(text), page->text_size));
    gen_text(page->json, sink_string(&shown));
    sink_free(&shown);
}

static void gen_shown_member(const struct page *page, const char *key, const char *text)
{
    gen_text(page->json, key);
    gen_shown_text(page, text);
}

/* As one text, with a line for each. */
static void gen_frames(const struct page *page, const char *const *frames)
{
    struct sink shown = sink_growing();
    size_t count = 0;
    for (; frames[count] && count < page->rows; count++) {
        sink_text(&shown, count > 0 ? "\n" : "");
        escape_for_terminal(&shown, slice_first(slice_of(frames[count]), page->text_size));
    }
    sink_text(&shown, frames[count] ? "\n..." : "");
    gen_text(page->json, sink_string(&shown));
    sink_free(&shown);
}

static void gen_table(const struct page *page, const struct table *table)
{
    yajl_gen json = page->json;
    size_t limit = table->keeps_end ? 10 * page->rows : page->rows;
    size_t first = first_shown_row(table, limit);
    yajl_gen_map_open(json);
    gen_text_member(json, "key", table->key);
    gen_text_member(json, "title", table->title);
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
    struct sink text = sink_growing();
    for (size_t row = first; row < row_count(table) && row < first + limit; row++) {
        yajl_gen_array_open(json);
        for (size_t i = 0; i < table->column_count; i++) {
            if (table->columns[i].unit == UNIT_FRAMES) {
                gen_frames(page, row_at(table, row)[i].frames);
                continue;
            }
            sink_rewind(&text, 0);
            put_cell(&text, table->columns[i].unit, &row_at(table, row)[i]);
            gen_shown_text(page, sink_string(&text));
        }
        yajl_gen_array_close(json);
    }
    sink_free(&text);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void gen_chart(const struct page *page, const struct chart *chart)
{
    yajl_gen json = page->json;
    yajl_gen_map_open(json);
    gen_text_member(json, "title", chart->title);
    gen_number_member(json, "unit", chart->unit);
    gen_number_member(json, "kind", chart->kind);
    struct sink start = sink_growing();
    put_cell(&start, UNIT_TIME, &TIME(chart->start_time_ns));
    gen_text_member(json, "start", sink_string(&start));
    sink_free(&start);
    gen_array_member(json, "series");
    for (const struct series *series = chart->series.items;
         series < chart->series.items + chart->series.count; series++) {
        yajl_gen_map_open(json);
        gen_shown_member(page, "name", series->name);
        gen_array_member(json, "points");
        for (size_t i = 0; i < series->points.count; i++) {
            yajl_gen_array_open(json);
            gen_number(json, (double)series->points.items[i].time_ns / 1e6);
            gen_number(json, series->points.items[i].value);
            yajl_gen_array_close(json);
        }
        yajl_gen_array_close(json);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

/* As [depth, weight, name], parents first. */
static void gen_flame(const struct page *page, const struct call_tree *tree)
{
    for (const struct call_node *node = tree->root.first_child; node;) {
        bool is_shown =
            node->total > 0 && node->total * (double)page->flame_nodes >= tree->root.total;
        if (is_shown) {
            yajl_gen_array_open(page->json);
            gen_number(page->json, (double)node->depth);
            gen_number(page->json, node->total);
            gen_shown_text(page, node->key.name);
            yajl_gen_array_close(page->json);
        }
        node = call_tree_next(node, is_shown);
    }
}

static void gen_shown_list(const struct page *page, const char *key, const char *const *texts,
                           size_t count)
{
    gen_array_member(page->json, key);
    for (size_t i = 0; i < count && i < page->rows; i++)
        gen_shown_text(page, texts[i]);
    yajl_gen_array_close(page->json);
}

static void gen_verdict(const struct page *page, const struct section *section,
                        const struct verdict *verdict)
{
    yajl_gen json = page->json;
    struct sink words = sink_growing();
    yajl_gen_map_open(json);
    put_verdict_title(&words, section, verdict);
    gen_shown_member(page, "title", sink_string(&words));
    sink_rewind(&words, 0);
    put_verdict_place(&words, section, verdict);
    gen_shown_member(page, "place", sink_string(&words));
    gen_shown_member(page, "text", verdict->text);
    gen_number_member(json, "isFault", cause_is_fault(verdict->cause));
    gen_text_member(json, "stackTitle", title_of_stack(verdict));
    gen_shown_list(page, "frames", shown_stack(verdict)->items, shown_stack(verdict)->count);
    gen_shown_list(page, "next", verdict->next.items, verdict->next.count);
    gen_array_member(json, "evidence");
    for (size_t i = 0; i < verdict->evidence.count && i < page->rows; i++) {
        sink_rewind(&words, 0);
        put_evidence_place(&words, &verdict->evidence.items[i]);
        sink_printf(&words, "  %s", verdict->evidence.items[i].text);
        gen_shown_text(page, sink_string(&words));
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    sink_free(&words);
}

static void gen_section(const struct page *page, const struct section *section)
{
    yajl_gen json = page->json;
    yajl_gen_map_open(json);
    gen_text_member(json, "name", section->name);
    gen_text_member(json, "title", section->title);
    gen_number_member(json, "flameUnit", section->flame_unit);
    gen_shown_list(page, "notes", section->notes.items, section->notes.count);
    gen_array_member(json, "verdicts");
    for (size_t i = 0; i < section->verdicts.count && i < page->rows; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        if (!verdict_is_routine(verdict) || section->verdicts.count == 1)
            gen_verdict(page, section, verdict);
    }
    yajl_gen_array_close(json);
    gen_array_member(json, "tables");
    for (size_t i = 0; i < section->tables.count; i++) {
        if (row_count(section->tables.items[i]) > 0)
            gen_table(page, section->tables.items[i]);
    }
    yajl_gen_array_close(json);
    gen_array_member(json, "charts");
    for (size_t i = 0; i < section->charts.count; i++) {
        if (section->charts.items[i]->series.count > 0)
            gen_chart(page, section->charts.items[i]);
    }
    yajl_gen_array_close(json);
    gen_array_member(json, "flame");
    if (section->flame)
        gen_flame(page, section->flame);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void put_data(struct sink *out, struct page page, const struct document *document)
{
    yajl_gen json = page.json = json_generator_create();
    yajl_gen_map_open(json);
    gen_shown_member(&page, "title", document->title);
    gen_array_member(json, "findings");
    for (size_t i = 0; i < document->findings.count && i < page.rows; i++) {
        if (is_of_verdict(&document->findings.items[i]))
            continue;
        yajl_gen_map_open(json);
        gen_text_member(json, "report", document->findings.items[i].report);
        gen_number_member(json, "importance", document->findings.items[i].importance);
        gen_shown_member(&page, "text", document->findings.items[i].text);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    if (document->verdicts) {
        gen_text(json, "verdict");
        gen_section(&page, document->verdicts);
    }
    gen_array_member(json, "sections");
    for (size_t i = 0; i < document->sections.count; i++)
        gen_section(&page, document->sections.items[i]);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);

    struct sink text = sink_growing();
    gen_finish(json, &text);
    /* Inside a script element, nothing but a "<" can end it or start a comment. */
    for (const char *c = text.begin; c < text.at; c++)
        sink_put(out, *c == '<' ? slice_of("\\u003c") : (struct slice){c, 1});
    sink_free(&text);
}

static void put_data_that_fits(struct sink *out, const struct document *document)
{
    size_t start = sink_size(out);
    struct page page = {.rows = 100, .flame_nodes = 2000, .text_size = 600};
    for (put_data(out, page, document); sink_size(out) - start > PAGE_DATA_LIMIT;
         put_data(out, page, document)) {
        sink_rewind(out, start);
        page = (struct page){.rows = page.rows / 2,
                             .flame_nodes = page.flame_nodes / 2,
                             .text_size = page.text_size * 3 / 4};
    }
}

void put_html_view(struct sink *out, const struct document *document)
{
    for (struct slice rest = slice_of(page_html); rest.size > 0;) {
        sink_put(out, slice_take_until(&rest, '@'));
        if (slice_take_prefix(&rest, "STYLE@"))
            sink_text(out, page_css);
        else if (slice_take_prefix(&rest, "SCRIPT@"))
            sink_text(out, page_js);
        else if (slice_take_prefix(&rest, "DATA@"))
            put_data_that_fits(out, document);
    }
}
