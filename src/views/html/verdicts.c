#include "views/html/verdicts.h"

#include "reports/common/incident_list.h"
#include "views/verdict_words.h"

static void gen_evidence(const struct page *page, const struct evidence *evidence)
{
    struct sink place = sink_growing();
    put_evidence_place(&place, evidence);
    yajl_gen_map_open(page->json);
    gen_shown_member(page, "place", sink_string(&place));
    gen_shown_member(page, "text", evidence->text);
    if (evidence->line == 0)
        gen_wall_member(page, "wall", evidence->time_ns);
    yajl_gen_map_close(page->json);
    sink_free(&place);
}

static void gen_words(const struct page *page, const struct section *section,
                      const struct verdict *verdict)
{
    struct sink words = sink_growing();
    put_verdict_title(&words, section, verdict);
    gen_shown_member(page, "title", sink_string(&words));
    sink_rewind(&words, 0);
    put_verdict_place(&words, section, verdict);
    gen_shown_member(page, "place", sink_string(&words));
    sink_free(&words);
    gen_shown_member(page, "text", verdict->text);
    gen_text_member(page->json, "cause", cause_name(verdict->cause));
    gen_text_member(page->json, "stackTitle", title_of_stack(verdict));
    gen_shown_list(page, "frames", shown_stack(verdict)->items, shown_stack(verdict)->count);
    gen_shown_list(page, "next", verdict->next.items, verdict->next.count);
}

static void gen_verdict(const struct page *page, const struct section *section,
                        const struct verdict *verdict)
{
    yajl_gen json = page->json;
    const struct incident *incident = verdict->incident;
    yajl_gen_map_open(json);
    gen_words(page, section, verdict);
    gen_number_member(json, "number", (double)number_of_verdict(section, verdict));
    gen_number_member(json, "isFault", cause_is_fault(verdict->cause));
    gen_number_member(json, "life", (double)incident->life->index);
    gen_shown_member(page, "thread", verdict->thread);
    gen_shown_member(page, "threadName", verdict->thread_name);
    gen_shown_list(page, "threads", verdict->threads.items, verdict->threads.count);
    /* A time of unknown zone has no place among a trace's. */
    if (incident->has_time && (!incident->time_is_local || incident->life->processes.count == 0))
        gen_wall_member(page, "wall", verdict->time_ns);
    gen_array_member(json, "evidence");
    for (size_t i = 0; i < verdict->evidence.count && i < page->rows; i++)
        gen_evidence(page, &verdict->evidence.items[i]);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

void gen_page_verdicts(const struct page *page, const struct section *section)
{
    size_t shown = 0;
    for (size_t i = 0; i < section->verdicts.count && shown < page->rows; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        if (verdict_is_routine(verdict) && section->verdicts.count > 1)
            continue;
        gen_verdict(page, section, verdict);
        shown++;
    }
}
