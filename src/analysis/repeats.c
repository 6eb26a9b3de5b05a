#include "analysis/repeats.h"

bool is_repeat(struct repeats *repeats, const struct event *event)
{
    if (event_process(event)->jvm_file_count < 2)
        return false;
    struct same_tick *run = VECTOR_AT(repeats->by_thread, event_thread(event)->index);
    if (run->ticks != event->ticks)
        *run = (struct same_tick){.ticks = event->ticks, .file = event->file};
    if (run->file != event->file) {
        run->file = event->file;
        run->in_this_file = 0;
    }
    if (++run->in_this_file <= run->in_any_file)
        return true;
    run->in_any_file = run->in_this_file;
    return false;
}
