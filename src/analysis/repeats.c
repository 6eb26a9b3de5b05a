#include "analysis/repeats.h"

#include "analysis/dump_names.h"

bool is_repeat(struct repeats *repeats, const struct event *event)
{
    if (!event->tracepoint || event_process(event)->jvm_file_count < 2)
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

/* The generations of a stream never overlap, and may be too large to read twice. */
static bool may_have_repeats(const struct model *model)
{
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        if (process->jvm_file_count > 1 && has_jvm_snap(process))
            return true;
    }
    return false;
}

const char *find_file_with_repeats(struct trace *trace, const struct filter *filter)
{
    if (!may_have_repeats(&trace->model))
        return NULL;
    const char *path = NULL;
    struct repeats repeats = {0};
    struct cursor *cursor = cursor_open(trace, filter);
    for (const struct event *event; !path && (event = cursor_next(cursor));) {
        if (is_repeat(&repeats, event))
            path = trace->model.files.items[event->file];
    }
    cursor_close(cursor);
    free(repeats.by_thread.items);
    return path;
}
