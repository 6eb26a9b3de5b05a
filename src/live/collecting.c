#include "live/collecting.h"

#include "base/atomic.h"
#include "base/memory.h"

#include <stdlib.h>

void collecting_start(struct collector *collector, const char *output)
{
    struct file_option option = {0};
    struct sink pattern = sink_over(option.pattern, sizeof option.pattern);
    for (const char *c = output; *c; c++)
        sink_repeat(&pattern, *c, *c == '%' ? 2 : 1);
    sink_string(&pattern);
    struct collector_plan plan = {.options = {&option}, .ring_fd = -1, .stream_fd = -1};
    if (pattern.cut || !collector_start(collector, plan))
        return;
    struct sink value = sink_growing();
    put_address(&value, &collector->address);
    setenv(COLLECTOR_VARIABLE, sink_string(&value), 1);
    sink_free(&value);
}

void collecting_note_program(const struct collector *collector, pid_t program)
{
    if (collector->pid)
        STORE_RELAXED(collector->desk->program_pid, (uint32_t)program);
}

struct collection collecting_end(struct collector *collector)
{
    if (!collector->pid)
        return (struct collection){0};
    bool has_answered = collector_settle(collector, true);
    const struct collector_desk *desk = collector->desk;
    return (struct collection){
        .running_count = LOAD_RELAXED(desk->running_count),
        .failure_count = LOAD_RELAXED(desk->failure_count),
        .refused_count = LOAD_RELAXED(desk->refused_count),
        .first_error = LOAD_RELAXED(desk->first_error),
        .was_cut_short = !has_answered,
    };
}
