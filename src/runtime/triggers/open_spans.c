#include "runtime/triggers/open_spans.h"

#include "template/pairing.h"

uint16_t last_closed_entries[RECORD_ID_COUNT];

struct finished_span follow_span(const struct hit *hit)
{
    const struct tdft_module *module = hit->module;
    const struct open_span *spans = this_thread.spans;
    int64_t now = span_time(clock_ticks());
    if (opens_span(hit_definition(hit))) {
        open_span(module->first_id + hit->id, now);
        return (struct finished_span){0};
    }
    for (size_t count = this_thread.span_count; count-- > 0;) {
        uint32_t id = spans[count].record_id - module->first_id;
        if (id < module->count && is_pair(module->definitions, module->count, id, hit->id)) {
            STORE_RELAXED(last_closed_entries[module->first_id + hit->id],
                          (uint16_t)spans[count].record_id);
            this_thread.span_count = (uint8_t)count;
            return (struct finished_span){true, id, now - spans[count].start_ns};
        }
    }
    return (struct finished_span){0};
}
