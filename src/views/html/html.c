/* One page that loads nothing: the reports as JSON, and the events compressed, within a size. */
#include "views/views.h"

#include "base/json_generator.h"
#include "base/zone.h"
#include "views/html/columns.h"
#include "views/html/javacores.h"
#include "views/html/sections.h"
#include "views/html/verdicts.h"

/* Written by the build from the files in page/. */
extern const char page_html[];

enum {
    FEWEST_ROWS = 8,
    FEW_EVENTS = 20000, /* with no more than these, the reports may have most of the page */
    MIB = 1 << 20
};

struct budget {
    size_t page_size;
    size_t rows;
    struct excerpt_limits excerpt;
};

static const struct budget usual_budget = {4990000, 1000, {1500000, 5000, 128UL * MIB}};
static const struct budget large_budget = {99000000, 100000, {5000000, 20000, 512UL * MIB}};

static struct event_times origin_of(const struct document *document)
{
    if (document->scene && document->scene->census.total.events > 0)
        return document->scene->census.total.first;
    /* Without a trace there is only wall time. */
    const struct section *verdicts = document->verdicts;
    int64_t time_ns = verdicts ? verdicts->verdicts.items[0].time_ns : 0;
    for (size_t i = 0; i < document->sections.count; i++) {
        const struct section *section = document->sections.items[i];
        if (section->charts.count > 0 && chart_start_ns(section->charts.items[0]) != INT64_MAX)
            time_ns = chart_start_ns(section->charts.items[0]);
    }
    return (struct event_times){time_ns, time_ns};
}

static void gen_findings(const struct page *page, const finding_list *findings)
{
    gen_array_member(page->json, "findings");
    for (size_t i = 0; i < findings->count && i < page->rows; i++) {
        const struct finding *finding = &findings->items[i];
        if (is_of_verdict(finding))
            continue;
        yajl_gen_map_open(page->json);
        gen_text_member(page->json, "report", finding->report);
        gen_number_member(page->json, "isGrave", finding->importance >= GRAVE);
        gen_shown_member(page, "text", finding->text);
        yajl_gen_map_close(page->json);
    }
    yajl_gen_array_close(page->json);
}

static void gen_heading(const struct page *page, const struct document *document)
{
    gen_shown_member(page, "title", document->title);
    gen_number_member(page->json, "isLarge", document->shows_all);
    gen_wall_member(page, "origin", page->origin.time_ns);
    struct sink start = sink_growing();
    put_zoned_time(&start, page->origin.time_ns);
    gen_text_member(page->json, "start", sink_string(&start));
    sink_free(&start);
}

static void gen_incidents(struct page page, const struct section *verdicts)
{
    gen_array_member(page.json, "verdicts");
    page.rows = page.verdict_rows;
    if (verdicts)
        gen_page_verdicts(&page, verdicts);
    yajl_gen_array_close(page.json);
    if (verdicts) {
        gen_text(page.json, "incidents");
        gen_section(&page, verdicts);
    }
}

static void put_reports(struct sink *out, struct page page, const struct document *document,
                        const struct section *java_threads)
{
    yajl_gen json = page.json = json_generator_create();
    yajl_gen_map_open(json);
    gen_heading(&page, document);
    gen_findings(&page, &document->findings);
    gen_incidents(page, document->verdicts);
    gen_array_member(json, "sections");
    for (size_t i = 0; i < document->sections.count; i++)
        gen_section(&page, document->sections.items[i]);
    if (java_threads->has_data)
        gen_section(&page, java_threads);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);

    struct sink text = sink_growing();
    gen_finish(json, &text);
    /* Inside a script element, nothing but a "<" can end it or start a comment. */
    for (const char *c = text.begin; c < text.at; c++)
        sink_put(out, *c == '<' ? slice_of("\\u003c") : (struct slice){c, 1});
    sink_free(&text);
}

/* Gives up rows first, and verdicts only after that. */
static void put_reports_that_fit(struct sink *out, struct page page,
                                 const struct document *document, size_t room)
{
    struct section java_threads = {0};
    if (document->scene)
        list_java_threads(&java_threads, document->scene->model);
    size_t start = sink_size(out);
    for (;;) {
        put_reports(out, page, document, &java_threads);
        if (sink_size(out) - start <= room || page.text_size == 0)
            break;
        sink_rewind(out, start);
        if (page.rows > FEWEST_ROWS) {
            page.rows = page.rows * 2 / 3;
            page.flame_nodes = page.flame_nodes * 3 / 4;
        } else if (java_threads.has_data) {
            java_threads.has_data = false;
        } else if (page.verdict_rows > FEWEST_ROWS) {
            page.verdict_rows = page.verdict_rows * 2 / 3;
        } else {
            page.text_size /= 2;
        }
    }
    section_free(&java_threads);
}

static void put_events_that_fit(struct sink *out, struct page page, const struct document *document,
                                struct excerpt_limits limits, size_t room)
{
    struct excerpt excerpt;
    excerpt_take(&excerpt, document, limits);
    size_t start = sink_size(out);
    for (size_t limit = excerpt_event_count(&excerpt);; excerpt_shrink(&excerpt, limit)) {
        put_columns(out, page, document->scene, &excerpt);
        size_t size = sink_size(out) - start;
        if (size <= room || (limit == 0 && page.rows == 0))
            break;
        sink_rewind(out, start);
        /* The pauses take room too, in proportion to the rows. */
        double share = 0.95 * (double)room / (double)size;
        limit = (size_t)((double)limit * share);
        page.rows = (size_t)((double)page.rows * share);
    }
    excerpt_free(&excerpt);
}

/* Copies the template up to the mark, and gives what follows that. */
static const char *put_until(struct sink *out, const char *rest, const char *mark)
{
    const char *found = strstr(rest, mark);
    sink_put(out, slice_between(rest, found));
    return found + strlen(mark);
}

void put_html_view(struct sink *out, const struct document *document)
{
    const struct budget *budget = document->shows_all ? &large_budget : &usual_budget;
    struct page page = {.origin = origin_of(document),
                        .rows = budget->rows,
                        .verdict_rows = budget->rows,
                        .flame_nodes = 5 * budget->rows,
                        .text_size = 1000};
    size_t start = sink_size(out);
    const char *rest = put_until(out, page_html, "{{reports}}");
    bool has_few_events = !document->scene || document->scene->census.total.events <= FEW_EVENTS;
    put_reports_that_fit(out, page, document, budget->page_size / 4 * (has_few_events ? 3 : 1));
    rest = put_until(out, rest, "{{events}}");
    size_t used = sink_size(out) - start + strlen(rest);
    if (document->scene)
        put_events_that_fit(out, page, document, budget->excerpt,
                            used < budget->page_size ? budget->page_size - used : 0);
    sink_text(out, rest);
}
