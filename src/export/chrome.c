/*
 * Trace Event JSON. Each stored event gives one B, E or i event. Names and counters have the
 * category "tdftrace". The E that ends an unfinished call has that of its B, as viewers pair by it.
 */
#include "export/export.h"

#include "analysis/calls.h"
#include "base/zone.h"
#include "export/json.h"
#include "export/output.h"
#include "export/viewers.h"
#include "model/stack.h"

struct chrome {
    struct output output;
    struct json json;
    const struct trace *trace;
    bool has_started;
    int64_t start_ns; /* steady. Viewers keep times as doubles, so they count from here */
    int64_t wall_start_ns;
    int64_t now_ns;
    const char *span_name;
    VECTOR(const struct thread_name *) names; /* by thread */
};

static struct sink *begin(struct chrome *chrome, char phase, const char *category, const char *name,
                          const struct thread *thread)
{
    struct sink *out = &chrome->output.pending;
    int64_t elapsed = elapsed_ns(chrome->start_ns, chrome->now_ns);
    elapsed = elapsed < 0 ? 0 : elapsed;
    sink_printf(out, ",\n{\"ph\":\"%c\",\"ts\":%jd.%03jd,\"pid\":%ju,\"tid\":%ju,\"cat\":", phase,
                (intmax_t)elapsed / 1000, (intmax_t)elapsed % 1000,
                (uintmax_t)viewer_pid(thread->process), (uintmax_t)viewer_tid(thread));
    json_text(&chrome->json, out, category);
    sink_text(out, ",\"name\":");
    json_text(&chrome->json, out, name);
    return out;
}

static void name_thread(struct chrome *chrome, const struct thread_name *writer)
{
    const struct thread_name **known = VECTOR_AT(chrome->names, writer->thread->index);
    if (*known == writer)
        return;
    *known = writer;
    struct sink *out = begin(chrome, 'M', "tdftrace", "thread_name", writer->thread);
    sink_text(out, ",\"args\":{\"name\":");
    json_text(&chrome->json, out, viewer_thread_name(writer));
    sink_text(out, "}}");
}

static void on_opened(void *context, struct call *call, const struct call *parent,
                      const struct event *entry)
{
    (void)parent;
    (void)entry;
    ((struct chrome *)context)->span_name = call->name;
}

static void on_closed(void *context, const struct call *call, const struct event *exit)
{
    struct chrome *chrome = context;
    chrome->span_name = call->name;
    if (!exit)
        sink_text(
            begin(chrome, 'E', call->entry->component->name, call->name, call->writer->thread),
            ",\"args\":{\"unfinished\":true}}");
}

static void put_event(struct chrome *chrome, const struct event *event, struct placement placement)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    bool is_instant = placement.kind == PLACED_INSTANT;
    const char *name =
        is_instant ? (tracepoint ? tracepoint_name(tracepoint) : "Lost") : chrome->span_name;
    struct arguments arguments;
    event_decode(event, &arguments);
    struct sink *out =
        begin(chrome, "iBE"[placement.kind], tracepoint ? tracepoint->component->name : "lost",
              name, event_thread(event));
    /* A viewer merges the arguments of a span's two ends. */
    bool is_end = placement.kind == PLACED_CLOSING;
    sink_printf(out, "%s,\"args\":{\"%s\":", is_instant ? ",\"s\":\"t\"" : "",
                is_end ? "exit" : "message");
    json_message(&chrome->json, out, event, &arguments);
    sink_text(out, is_end ? ",\"results\":" : ",\"arguments\":");
    json_arguments(&chrome->json, out, event, &arguments);
    if (event_has_stack(event, &arguments)) {
        sink_text(out, is_end ? ",\"exit_stack\":" : ",\"stack\":");
        json_stack(&chrome->json, out, event, &arguments);
    }
    sink_text(out, "}}");
    if (is_instant && is_counter(event, &arguments)) {
        sink_text(begin(chrome, 'C', "tdftrace", name, event_thread(event)), ",\"args\":");
        json_arguments(&chrome->json, out, event, &arguments);
        sink_char(out, '}');
    }
}

static void name_processes(struct chrome *chrome)
{
    struct sink *out = &chrome->output.pending;
    struct sink name = sink_growing();
    for (size_t i = 0; i < chrome->trace->model.processes.count; i++) {
        const struct process *process = chrome->trace->model.processes.items[i];
        sink_rewind(&name, 0);
        put_viewer_process_name(&name, process);
        sink_printf(out,
                    "%s\n{\"ph\":\"M\",\"pid\":%ju,\"tid\":0,\"cat\":\"tdftrace\",\"name\":"
                    "\"process_name\",\"args\":{\"name\":",
                    i ? "," : "", (uintmax_t)viewer_pid(process));
        json_string(&chrome->json, out, sink_slice(&name));
        sink_text(out, "}}");
    }
    sink_free(&name);
}

bool export_chrome(const struct export_job *job)
{
    struct chrome chrome = {.output = output_to(job->fd), .trace = job->trace};
    json_open(&chrome.json);
    chrome.json.quotes_big_integers = true;
    sink_text(&chrome.output.pending, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    name_processes(&chrome);

    struct calls *calls = calls_create((struct call_observer){&chrome, on_opened, on_closed});
    struct cursor *cursor = cursor_open(job->trace, job->filter);
    for (const struct event *event;
         output_keep_up(&chrome.output) && (event = cursor_next(cursor));) {
        if (!chrome.has_started) {
            chrome.start_ns = event->steady_ns;
            chrome.wall_start_ns = event->time_ns;
        }
        chrome.has_started = true;
        chrome.now_ns = event->steady_ns;
        name_thread(&chrome, event->writer);
        put_event(&chrome, event, calls_feed(calls, event));
    }
    cursor_close(cursor);
    calls_unwind(calls);
    calls_warn_if_too_deep(calls, job->trace);
    calls_destroy(calls);

    sink_text(&chrome.output.pending, "\n],\"otherData\":{\"start\":\"");
    put_zoned_time(&chrome.output.pending, chrome.wall_start_ns);
    sink_text(&chrome.output.pending, "\"}}\n");
    json_close(&chrome.json);
    free(chrome.names.items);
    return output_finish(&chrome.output);
}
