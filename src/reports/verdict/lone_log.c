#include "reports/verdict/lone_log.h"

#include "reports/gc/heap_trend.h"
#include "reports/gc/history.h"

void judge_lone_log(const struct inquiry *inquiry)
{
    struct gc_history history = gc_history_of(inquiry->scene, inquiry->incident->life);
    struct heap_trend trend = first_heap_trend(inquiry->section, inquiry->scene->model, &history);
    gc_history_free(&history);
    if (!trend.text && !trend.why_unknown) {
        set_headline(inquiry, "GC log only");
        tell(inquiry, "A verbose GC log does not say how its JVM ended. 'tdftrace report gc' shows "
                      "how the heap fared.");
        advise(inquiry, "If the JVM failed, ask for its javacore and Snap files.");
        return;
    }
    inquiry->verdict->cause = CAUSE_HEAP_EXHAUSTED;
    inquiry->verdict->certainty = CERTAINTY_LIKELY;
    set_headline(inquiry, "Java heap ran out, by the GC log");
    tell(inquiry, "The GC log shows the heap running out, but not the OutOfMemoryError itself; the "
                  "javacore of that time would settle it.");
    if (trend.text) {
        tell(inquiry, " %s", trend.text);
        *VECTOR_PUSH(inquiry->verdict->evidence) = trend.evidence;
    }
    advise(inquiry, "Ask for the javacore, the Snap and the heap dump (.phd), which the JVM writes "
                    "for its first four OutOfMemoryErrors.");
}
