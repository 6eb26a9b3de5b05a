#include "views/verdict_json.h"

static void gen_texts_member(yajl_gen json, const char *key, const text_list *texts)
{
    gen_array_member(json, key);
    for (size_t i = 0; i < texts->count; i++)
        gen_text(json, texts->items[i]);
    yajl_gen_array_close(json);
}

/* Exact, where a double would round a time. */
static void gen_integer_member(yajl_gen json, const char *key, bool is_known, int64_t number)
{
    gen_text(json, key);
    if (is_known)
        yajl_gen_integer(json, number);
    else
        yajl_gen_null(json);
}

static void gen_evidence(yajl_gen json, const struct evidence *evidence)
{
    yajl_gen_map_open(json);
    gen_text_member(json, "file", evidence->file);
    if (evidence->line > 0)
        gen_integer_member(json, "line", true, (int64_t)evidence->line);
    else
        gen_integer_member(json, "time_ns", true, evidence->time_ns);
    gen_text_member(json, "text", evidence->text);
    yajl_gen_map_close(json);
}

static void gen_verdict(yajl_gen json, const struct verdict *verdict)
{
    const struct incident *incident = verdict->incident;
    yajl_gen_map_open(json);
    gen_text_member(json, "file", incident->file);
    gen_integer_member(json, "pid", incident->life->pid != 0, (int64_t)incident->life->pid);
    gen_integer_member(json, "time_ns", incident->has_time && !incident->time_is_local,
                       verdict->time_ns);
    gen_text_member(json, "cause", cause_name(verdict->cause));
    gen_text_member(json, "certainty", certainty_name(verdict->certainty));
    gen_text_member(json, "thread", verdict->thread);
    gen_text_member(json, "thread_name", verdict->thread_name);
    gen_text_member(json, "signal", verdict->signal);
    gen_texts_member(json, "threads", &verdict->threads);
    gen_texts_member(json, "frames", &verdict->frames);
    gen_text_member(json, "text", verdict->text);
    gen_array_member(json, "evidence");
    for (size_t i = 0; i < verdict->evidence.count; i++)
        gen_evidence(json, &verdict->evidence.items[i]);
    yajl_gen_array_close(json);
    gen_texts_member(json, "next", &verdict->next);
    yajl_gen_map_close(json);
}

void gen_verdicts(yajl_gen json, const struct section *section)
{
    gen_array_member(json, "verdicts");
    for (size_t i = 0; i < section->verdicts.count; i++)
        gen_verdict(json, &section->verdicts.items[i]);
    yajl_gen_array_close(json);
}
