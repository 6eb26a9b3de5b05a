#include "export/code_names.h"

#include "analysis/functions.h"
#include "analysis/thread_states.h"
#include "model/crash_record.h"
#include "model/stack.h"
#include "reader/cursor.h"

#include <limits.h>

enum {
    /* C++ templates make names of any length, and a record has to hold them all. */
    LONGEST_NAME = 4000,
    LONGEST_FRAMES = 56000
};

static bool has_code(const struct tracepoint *tracepoint, const void *unused)
{
    (void)unused;
    return tracepoint->has_code;
}

static void look_up_frames(struct stack_walk *walk)
{
    for (struct frame frame; stack_walk_next(walk, &frame);)
        continue;
}

static void look_up_site(const struct process *process, uint64_t site)
{
    struct stack_walk walk;
    walk_site(&walk, process, &site);
    look_up_frames(&walk);
}

static void look_up_locks(const struct process *process)
{
    struct thread_states states;
    read_thread_states(&states, process, NULL);
    for (size_t i = 0; i < states.holds.count; i++)
        look_up_site(process, states.holds.items[i].site);
    for (size_t i = 0; i < states.threads.count; i++) {
        const struct current_wait *wait = &states.threads.items[i].wait;
        bool is_its_start;
        look_up_site(process, wait->site);
        variable_at(process, wait->object, &is_its_start);
        variable_at(process, wait->lock, &is_its_start);
    }
    thread_states_free(&states);
}

static void look_up_crash(const struct process *process)
{
    struct crash_ledger record;
    if (!read_crash_record(process, &record) || record.state == CRASH_HANDLED)
        return;
    for (enum crash_stack_part part = 0; part < CRASH_PART_COUNT; part++) {
        struct stack_walk walk;
        stack_walk_crash(&walk, process, &record, part);
        look_up_frames(&walk);
    }
}

static void look_up_open_calls(const struct process *process)
{
    for (size_t i = 0; i < process->ledgers.count; i++) {
        const struct calls_ledger *ledger = as_calls_ledger(&process->ledgers.items[i]);
        if (ledger)
            free(open_call_runs(process, ledger).items);
    }
}

static void look_up_all(struct trace *trace, const struct process *process)
{
    look_up_crash(process);
    look_up_locks(process);
    look_up_open_calls(process);
    for (uint32_t number = 0; number < process->stacks.count; number++) {
        struct stack_walk walk;
        stack_walk_stored(&walk, process, number);
        look_up_frames(&walk);
    }
    struct cursor *cursor =
        cursor_open(trace, &(struct filter){.process = process, .wants = has_code});
    for (const struct event *event; (event = cursor_next(cursor));) {
        struct arguments arguments;
        struct stack_walk walk;
        event_decode(event, &arguments);
        stack_walk_start(&walk, event, &arguments);
        if (walk.process && arguments.stack_number)
            walk.words = (struct slice){0}; /* they were looked up above */
        look_up_frames(&walk);
    }
    cursor_close(cursor);
}

static void put_string(struct sink *out, const char *text, size_t most)
{
    sink_put(out, slice_first(slice_of(text), most));
    sink_char(out, '\0');
}

static void write_name(struct segment_writer *writer, const struct code_name *name,
                       struct sink *text)
{
    size_t count = name->frames.count;
    size_t share = LONGEST_FRAMES / (2 * count + 1);
    sink_rewind(text, 0);
    put_string(text, name->object, PATH_MAX);
    for (size_t i = 0; i < count; i++) {
        put_string(text, name->frames.items[i].function,
                   share < LONGEST_NAME ? share : LONGEST_NAME);
        put_string(text, name->frames.items[i].line, share);
    }
    struct code_name_record fixed = {name->address, name->since_ns, name->bias};
    segment_add_metadata(writer, &(struct record_draft){.id = RECORD_CODE_NAME,
                                                        .fixed = BYTES_OF(fixed),
                                                        .bytes = sink_slice(text)});
}

void write_code_names(struct segment_writer *writer, struct trace *trace,
                      const struct process *process)
{
    const struct code_map *map = &process->code;
    if (map->mappings.count + map->stored.count + map->first_release.count == 0)
        return;
    look_up_all(trace, process);
    struct sink text = sink_growing();
    for (size_t i = 0; i < map->places.count; i++) {
        if (map->places.items[i]->is_settled)
            write_name(writer, &map->places.items[i]->name, &text);
    }
    sink_free(&text);
}
