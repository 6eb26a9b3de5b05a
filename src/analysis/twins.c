#include "analysis/twins.h"

#include "base/calendar.h"

#include <xxhash.h>

/* The copies are microseconds apart, unless the writer was preempted between them. */
#define TWIN_WINDOW_NS NS_PER_SECOND

bool is_second_copy(struct twins *twins, const struct event *event)
{
    struct recent_events *recent = VECTOR_AT(twins->by_tracepoint, event->tracepoint->index);
    uint64_t checksum = XXH3_64bits(event->payload.data, event->payload.size);
    for (unsigned age = 1; age <= TWIN_MEMORY; age++) {
        unsigned i = (recent->next - age) % TWIN_MEMORY;
        if (recent->seen[i].is_single && recent->seen[i].is_reserved != event->is_reserved &&
            recent->seen[i].checksum == checksum &&
            elapsed_ns(recent->seen[i].steady_ns, event->steady_ns) < TWIN_WINDOW_NS) {
            recent->seen[i].is_single = false;
            return true;
        }
    }
    unsigned i = recent->next++ % TWIN_MEMORY;
    recent->seen[i].steady_ns = event->steady_ns;
    recent->seen[i].checksum = checksum;
    recent->seen[i].is_reserved = event->is_reserved;
    recent->seen[i].is_single = true;
    return false;
}
