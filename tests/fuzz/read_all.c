#include "read_all.h"

#include "analysis/calls.h"
#include "analysis/coverage.h"
#include "base/io.h"
#include "defs/dat.h"
#include "export/json.h"
#include "reader/cursor.h"

#include <sys/mman.h>
#include <unistd.h>

static const char definitions[] = "5.1\n"
                                  "m.0 2 1 1 N Trc_M_call_Entry \" >a=%d s=%s\"\n"
                                  "m.1 4 1 1 N Trc_M_call_Exit \" <p=%p t=%.*s\"\n"
                                  "m.2 0 1 1 N Trc_M_all \"  %c %hd %llu %f %zx\"\n"
                                  "m.3 0 1 1 N Trc_M_none \"  nothing\"\n";

/* Returns the period that the events cover, on the steady clock. */
static struct period read_events(struct trace *trace, const struct filter *filter)
{
    struct period seen = {INT64_MAX, INT64_MIN};
    struct calls *calls = calls_create((struct call_observer){0});
    struct sink out = sink_growing();
    struct json json;
    json_open(&json);
    struct cursor *cursor = cursor_open(trace, filter);
    for (const struct event *event; (event = cursor_next(cursor)); sink_rewind(&out, 0)) {
        struct arguments arguments;
        event_decode(event, &arguments);
        json_arguments(&json, &out, event, &arguments);
        json_message(&json, &out, event, &arguments);
        json_stack(&json, &out, event, &arguments);
        calls_feed(calls, event);
        seen.from_ns = event->steady_ns < seen.from_ns ? event->steady_ns : seen.from_ns;
        seen.to_ns = event->steady_ns > seen.to_ns ? event->steady_ns : seen.to_ns;
    }
    cursor_close(cursor);
    json_close(&json);
    sink_free(&out);
    calls_destroy(calls);
    return seen;
}

/* These seek by the periods that the blocks claim. */
static void read_parts(struct trace *trace, struct period whole)
{
    int64_t middle_ns = whole.from_ns / 2 + whole.to_ns / 2;
    struct time_limits window = {true, true, middle_ns, middle_ns / 2 + whole.to_ns / 2};
    read_events(trace, &(struct filter){.steady = window});
    read_events(trace, &(struct filter){.wall = window});
    read_events(trace, &(struct filter){.has_tail = true, .tail = 3});
    read_events(trace, &(struct filter){.has_tail = true, .tail_is_per_thread = true, .tail = 2});
}

/* This replays the history of the options. */
static void ask_coverage(struct trace *trace)
{
    struct census census = {0};
    census_take(&census, trace, NULL);
    struct coverage coverage = {.model = &trace->model, .census = &census};
    coverage_of_trace(&coverage);
    for (size_t i = 0; i < trace->model.processes.count; i++) {
        const struct process *process = trace->model.processes.items[i];
        if (process->components.count > 0)
            coverage_of_tracepoint(&coverage, process->components.items[0]->name, 0);
    }
    census_free(&census);
}

void read_all(struct trace *trace)
{
    read_parts(trace, read_events(trace, NULL));
    ask_coverage(trace);
}

/* It has no namer, so that no input can make it open a file. */
void use_as_trace(struct slice magic, const uint8_t *data, size_t size, trace_use *use)
{
    int fd = memfd_create("fuzz", MFD_CLOEXEC);
    write_all(fd, data, size);
    write_all_at(fd, magic.data, magic.size, 0);
    struct trace trace = {.model.has_given_definitions = true};
    dat_parse("m.dat", slice_of(definitions), &trace.model.catalog, &(struct diagnostics){0});
    if (trace_add_descriptor(&trace, "fuzz", fd)) {
        trace_finish(&trace);
        use(&trace);
    }
    trace_close(&trace);
    close(fd);
}
