#include "analysis/dump_names.h"

#include "analysis/tracepoint_ids.h"
#include "analysis/watch.h"
#include "reader/cursor.h"

const char *name_in_path(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static bool take_field(struct slice *rest, size_t least, size_t most, uint64_t *value)
{
    struct slice digits = slice_take_digits(rest);
    return digits.size >= least && digits.size <= most && slice_to_decimal(digits, value);
}

static bool take_stamp(struct slice rest, struct dump_stamp *stamp)
{
    return take_field(&rest, 8, 8, &stamp->date) && slice_take_prefix(&rest, ".") &&
           take_field(&rest, 6, 6, &stamp->time) && slice_take_prefix(&rest, ".") &&
           take_field(&rest, 1, 10, &stamp->pid) && slice_take_prefix(&rest, ".") &&
           take_field(&rest, 4, 10, &stamp->sequence);
}

struct dump_stamp stamp_in(const char *path)
{
    struct dump_stamp stamp;
    for (struct slice rest = slice_of(path ? name_in_path(path) : ""); rest.size > 0;) {
        slice_take_until(&rest, '.');
        if (take_stamp(rest, &stamp))
            return stamp;
    }
    return (struct dump_stamp){0};
}

bool are_of_one_event(struct dump_stamp a, struct dump_stamp b)
{
    return a.date != 0 && a.date == b.date && a.time == b.time && a.pid == b.pid;
}

static bool is_about_a_dump(const struct tracepoint *tracepoint, const void *context)
{
    (void)context;
    if (!begins_or_ends_dump(tracepoint))
        return false;
    return !tracepoint->definition || watch_fits(&(struct watch){.expects = "s"}, tracepoint);
}

/* Dumps take turns, so the run that led to a Snap is the last, and is still open. */
struct run_search {
    const struct thread *thread;
    bool is_open;
};

/* An export may have no definitions, but the path is all that these events hold. */
static bool read_path(const struct event *event, struct slice *path)
{
    if (!event->tracepoint->definition) {
        struct slice rest = event->payload;
        *path = slice_take_until(&rest, '\0');
        return path->size > 0;
    }
    struct arguments arguments;
    if (!event_decode(event, &arguments))
        return false;
    *path = arguments.values[0].text;
    return true;
}

static void feed(struct dump_runs *runs, struct run_search *search, const struct event *event)
{
    struct slice text;
    if (!event->tracepoint || !read_path(event, &text))
        return;
    struct dump_run *run = &runs->by_file.items[event->file];
    if (search->thread != event_thread(event))
        run->names.count = 0;
    search->thread = event_thread(event);
    search->is_open = event->tracepoint->id == DUMP_BEGINS;
    const char *path = arena_copy(&runs->arena, text);
    *VECTOR_PUSH(run->names) = name_in_path(path);
}

bool has_jvm_snap(const struct process *process)
{
    for (size_t i = 0; i < process->jvm_file_count; i++) {
        if (process->jvm_files[i].is_snap)
            return true;
    }
    return false;
}

void find_dump_runs(struct dump_runs *runs, struct trace *trace)
{
    const struct model *model = &trace->model;
    struct run_search *searches = allocate(model->files.count, sizeof *searches);
    VECTOR_EXTEND(runs->by_file, model->files.count);
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct filter filter = {.process = model->processes.items[i],
                                      .wants = is_about_a_dump};
        if (!has_jvm_snap(filter.process))
            continue;
        struct cursor *cursor = cursor_open(trace, &filter);
        for (const struct event *event; (event = cursor_next(cursor));)
            feed(runs, &searches[event->file], event);
        cursor_close(cursor);
    }
    for (size_t i = 0; i < model->files.count; i++) {
        if (!searches[i].is_open)
            runs->by_file.items[i].names.count = 0;
    }
    free(searches);
}

void dump_runs_free(struct dump_runs *runs)
{
    for (size_t i = 0; i < runs->by_file.count; i++)
        free(runs->by_file.items[i].names.items);
    free(runs->by_file.items);
    arena_free(&runs->arena);
}

struct dump_stamp stamp_of_snap(const struct model *model, const struct dump_runs *runs,
                                uint32_t file)
{
    const struct dump_run *run = &runs->by_file.items[file];
    struct dump_stamp stamp = stamp_in(model->files.items[file]);
    if (stamp.date != 0)
        return stamp;
    /* The last name may be that of the dump before the Snap. */
    stamp = stamp_in(last_in_dump_run(run));
    stamp.sequence += stamp.date != 0;
    return stamp;
}

struct dump_stamp stamp_of_javacore(const struct model *model, const struct javacore *javacore)
{
    struct dump_stamp stamp = stamp_in(javacore->own_path);
    return stamp.date != 0 ? stamp : stamp_in(model->files.items[javacore->file]);
}

bool dump_run_has(const struct dump_run *run, const char *name)
{
    for (size_t i = 0; i < run->names.count; i++) {
        if (strcmp(run->names.items[i], name) == 0)
            return true;
    }
    return false;
}

const char *last_in_dump_run(const struct dump_run *run)
{
    return run->names.count > 0 ? run->names.items[run->names.count - 1] : NULL;
}
