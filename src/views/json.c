#include "views/generator.h"
#include "views/verdict_json.h"
#include "views/views.h"

#include "base/json_generator.h"
#include "base/zone.h"

static void gen_time(yajl_gen json, int64_t time_ns)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    put_zoned_time(&text, time_ns);
    gen_text(json, sink_string(&text));
}

static void gen_frames(yajl_gen json, const char *const *frames)
{
    yajl_gen_array_open(json);
    for (; *frames; frames++)
        gen_text(json, *frames);
    yajl_gen_array_close(json);
}

static void gen_row(yajl_gen json, const struct table *table, const struct cell *cells)
{
    yajl_gen_map_open(json);
    for (size_t i = 0; i < table->column_count; i++) {
        enum unit unit = table->columns[i].unit;
        char buffer[2 * SINK_RESERVE_LIMIT];
        struct sink key = sink_over(buffer, sizeof buffer);
        sink_printf(&key, "%s%s", table->columns[i].key, unit == UNIT_DURATION ? "_ms" : "");
        gen_text(json, sink_string(&key));
        if (unit == UNIT_TEXT)
            gen_text(json, cells[i].text);
        else if (unit == UNIT_FRAMES)
            gen_frames(json, cells[i].frames);
        else if (unit == UNIT_TIME && !isnan(cells[i].number))
            gen_time(json, cells[i].time_ns);
        else
            gen_number(json, unit == UNIT_DURATION ? cells[i].number / 1e6 : cells[i].number);
    }
    yajl_gen_map_close(json);
}

static void gen_findings(yajl_gen json, const finding_list *findings)
{
    gen_array_member(json, "findings");
    for (size_t i = 0; i < findings->count; i++) {
        yajl_gen_map_open(json);
        gen_text_member(json, "report", findings->items[i].report);
        gen_text_member(json, "text", findings->items[i].text);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

static void gen_notes(yajl_gen json, const struct section *section)
{
    gen_array_member(json, "notes");
    for (size_t i = 0; i < section->notes.count; i++)
        gen_text(json, section->notes.items[i]);
    yajl_gen_array_close(json);
}

static void gen_section_members(yajl_gen json, const struct section *section)
{
    gen_notes(json, section);
    for (size_t i = 0; i < section->tables.count; i++) {
        const struct table *table = section->tables.items[i];
        gen_text(json, table->key);
        if (!table->is_record)
            yajl_gen_array_open(json);
        for (size_t row = 0; row < row_count(table); row++)
            gen_row(json, table, row_at(table, row));
        if (!table->is_record)
            yajl_gen_array_close(json);
    }
}

void put_json_view(struct sink *out, const struct document *document)
{
    yajl_gen json = json_generator_create();
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_map_open(json);
    if (document->verdicts)
        gen_verdicts(json, document->verdicts);
    gen_findings(json, &document->findings);
    if (document->verdicts && !document->is_overview)
        gen_notes(json, document->verdicts);
    for (size_t i = 0; i < document->sections.count; i++) {
        if (document->is_overview) {
            gen_text(json, document->sections.items[i]->name);
            yajl_gen_map_open(json);
        }
        gen_section_members(json, document->sections.items[i]);
        if (document->is_overview)
            yajl_gen_map_close(json);
    }
    yajl_gen_map_close(json);
    gen_finish(json, out);
}
