#include "reports/verdict/native_story.h"

#include "analysis/tracepoint_ids.h"

void native_story_start(struct native_story *story, const struct process *process)
{
    block_history_start(&story->blocks, process);
}

static bool tells_of_departure(const struct tracepoint *tracepoint)
{
    uint32_t id = tracepoint->id;
    return (id == PROGRAM_CALLS_EXEC || id == PROGRAM_RETURNS_FROM_EXEC ||
            id == PROGRAM_CALLS_EXIT || id == PROGRAM_EXITS_IN_HANDLER) &&
           is_of_component(tracepoint, "probe_map");
}

bool bears_on_native_story(const struct tracepoint *tracepoint)
{
    return tells_of_departure(tracepoint) || bears_on_failed_allocations(tracepoint) ||
           is_cpu_sample(tracepoint);
}

void native_story_feed(struct native_story *story, const struct event *event)
{
    if (tells_of_departure(event->tracepoint)) {
        bool is_in_handler = event->tracepoint->id == PROGRAM_EXITS_IN_HANDLER;
        keep_event(is_in_handler ? &story->handler_exit : &story->departure, event);
    }
    failed_allocations_feed(&story->failed_allocations, event);
    block_history_feed(&story->blocks, event);
    recent_samples_feed(&story->samples, event);
}

void native_story_free(struct native_story *story)
{
    kept_event_free(&story->departure);
    kept_event_free(&story->handler_exit);
    failed_allocations_free(&story->failed_allocations);
    block_history_free(&story->blocks);
    recent_samples_free(&story->samples);
}
