#include "reports/verdict/last_collections.h"

#include "reports/gc/heap_trend.h"
#include "reports/gc/history.h"
#include "reports/gc/words.h"

enum {
    PAUSES_CITED = 3
};

static const char *spelled_heap(const struct inquiry *inquiry, struct heap heap)
{
    return phrase(inquiry, "%s of %s in use", spelled_size(inquiry->section, heap.used),
                  spelled_size(inquiry->section, heap.total));
}

static bool has_heap(const struct gc_pause *pause)
{
    return !isnan(pause->after.used) && !isnan(pause->after.total);
}

static void cite_pause(const struct inquiry *inquiry, const struct gc_pause *pause)
{
    const char *heap =
        has_heap(pause) ? phrase(inquiry, " left %s", spelled_heap(inquiry, pause->after)) : "";
    *VECTOR_PUSH(inquiry->verdict->evidence) = (struct evidence){
        .file = inquiry->scene->model->files.items[pause->start.file],
        .time_ns = pause->start.time_ns,
        .line = pause->start.line,
        .text = phrase(inquiry, "A %sGC pause of %s%s", pause->kinds & GC_GLOBAL ? "global " : "",
                       spelled_duration(inquiry, pause->length_ns), heap),
    };
}

static void tell_of_heap(const struct inquiry *inquiry, const struct gc_history *history)
{
    const struct gc_pause *last = NULL;
    for (size_t i = 0; i < history->pauses.count; i++)
        last = has_heap(&history->pauses.items[i]) ? &history->pauses.items[i] : last;
    if (!last) {
        tell(inquiry, " No pause on record gives the heap's size");
        return;
    }
    int64_t age_ns = elapsed_ns(last->start.time_ns, inquiry->story->last_ns);
    tell(inquiry, " The last collection on record");
    if (!history->has_local_times && age_ns > 0)
        tell(inquiry, ", %s before the last event,", spelled_duration(inquiry, age_ns));
    tell(inquiry, " left the Java heap with %s", spelled_heap(inquiry, last->after));
}

static void tell_of_pauses(const struct inquiry *inquiry, const gc_pause_list *pauses)
{
    uint64_t count = 0;
    int64_t total_ns = 0;
    int64_t longest_ns = 0;
    for (size_t i = 0; i < pauses->count; i++) {
        const struct gc_pause *pause = &pauses->items[i];
        count += pause->count;
        total_ns = shifted_ns(total_ns, pause->length_ns);
        longest_ns = pause->longest_ns > longest_ns ? pause->longest_ns : longest_ns;
        if (pauses->count - i <= PAUSES_CITED)
            cite_pause(inquiry, pause);
    }
    if (count == 1)
        tell(inquiry, "; the one pause on record took %s.", spelled_duration(inquiry, total_ns));
    else
        tell(inquiry, "; the %ju pauses on record took %s, the longest %s.", (uintmax_t)count,
             spelled_duration(inquiry, total_ns), spelled_duration(inquiry, longest_ns));
}

static void tell_of_no_collection(const struct inquiry *inquiry)
{
    const struct question question = {.process = inquiry->incident->process,
                                      .component = gc_watches[0].component,
                                      .id = gc_watches[0].id,
                                      .period = ALL_TIME};
    unsigned doubts =
        coverage_of(&inquiry->scene->coverage, &question) & ~(unsigned)DOUBT_OFF_AT_STARTUP;
    tell(inquiry, " The recording holds no finished collection, so the Java heap's use is unknown");
    if (doubts)
        tell(inquiry, "; of the collector's events, %s", spelled_doubts(inquiry->section, doubts));
    tell(inquiry, ".");
}

void tell_of_last_collections(const struct inquiry *inquiry)
{
    struct gc_history history = gc_history_of(inquiry->scene, inquiry->incident->life);
    if (history.pauses.count == 0) {
        tell_of_no_collection(inquiry);
    } else {
        tell_of_heap(inquiry, &history);
        tell_of_pauses(inquiry, &history.pauses);
    }
    if (history.ends_in_pause)
        tell(inquiry, " The recording ends in the middle of a collection.");
    struct heap_trend trend = ongoing_heap_trend(inquiry->section, inquiry->scene->model, &history);
    if (trend.text) {
        trend.evidence.text = trend.text;
        *VECTOR_PUSH(inquiry->verdict->evidence) = trend.evidence;
    }
    gc_history_free(&history);
}
