/* The table `spans`: a row for each call, when it ends. */
#include "sql/source.h"

#include "analysis/calls.h"

enum {
    NAME = WRITER_COLUMN_END,
    COMPONENT,
    DEPTH,
    END_NS,
    DURATION_NS,
    SELF_NS,
    EXIT,
    COLUMN_TOTAL
};

static const struct column_type columns[COLUMN_TOTAL] = {
    {"time", FIELD_TEXT},      {"time_ns", FIELD_INTEGER},     {"host", FIELD_TEXT},
    {"pid", FIELD_INTEGER},    {"thread", FIELD_TEXT},         {"thread_name", FIELD_TEXT},
    {"name", FIELD_TEXT},      {"component", FIELD_TEXT},      {"depth", FIELD_INTEGER},
    {"end_ns", FIELD_INTEGER}, {"duration_ns", FIELD_INTEGER}, {"self_ns", FIELD_INTEGER},
    {"exit", FIELD_TEXT},
};

struct ended_call {
    struct call call;
    const struct tracepoint *exit; /* null if it never finished */
    int64_t end_time_ns;
    int64_t duration_ns;
    double self_ns;
};

struct span_rows {
    struct trace *trace;
    struct cursor *cursor; /* null at the end */
    struct calls *calls;
    VECTOR(struct ended_call) ended;
    size_t position;
    struct event entry;
    struct event_row row;
};

static void on_closed(void *context, const struct call *call, const struct event *exit)
{
    struct span_rows *rows = context;
    *VECTOR_PUSH(rows->ended) =
        exit ? (struct ended_call){*call, exit->tracepoint, exit->time_ns,
                                   call_duration_ns(call, exit), call_self_ns(call, exit)}
             : (struct ended_call){.call = *call};
}

static void *open_rows(struct trace *trace, const struct table_shape *shape, struct filter filter,
                       const struct hints *hints)
{
    (void)shape;
    (void)hints;
    struct span_rows *rows = allocate(1, sizeof *rows);
    rows->trace = trace;
    rows->cursor = cursor_open(trace, &filter);
    rows->calls = calls_create((struct call_observer){.context = rows, .closed = on_closed});
    event_row_open(&rows->row);
    return rows;
}

static bool next(void *context)
{
    struct span_rows *rows = context;
    if (++rows->position >= rows->ended.count)
        rows->position = rows->ended.count = 0;
    while (rows->ended.count == 0 && rows->cursor) {
        const struct event *event = cursor_next(rows->cursor);
        if (event) {
            calls_feed(rows->calls, event);
            continue;
        }
        calls_unwind(rows->calls);
        cursor_close(rows->cursor);
        rows->cursor = NULL;
    }
    return rows->ended.count > 0;
}

static struct field field(void *context, size_t column)
{
    struct span_rows *rows = context;
    const struct ended_call *ended = &rows->ended.items[rows->position];
    if (column < WRITER_COLUMN_END) {
        rows->entry =
            (struct event){.time_ns = ended->call.start_time_ns, .writer = ended->call.writer};
        event_row_set(&rows->row, &rows->entry);
        return event_field(&rows->row, (enum event_column)column);
    }
    if (column == NAME || column == COMPONENT)
        return text_field(column == NAME ? ended->call.name : ended->call.entry->component->name);
    if (column == DEPTH)
        return integer_field((int64_t)ended->call.depth);
    if (!ended->exit || column == EXIT)
        return text_field(ended->exit ? tracepoint_name(ended->exit) : NULL);
    if (column == SELF_NS)
        return integer_field((int64_t)ended->self_ns);
    return integer_field(column == END_NS ? ended->end_time_ns : ended->duration_ns);
}

static void close_rows(void *context)
{
    struct span_rows *rows = context;
    cursor_close(rows->cursor);
    calls_warn_if_too_deep(rows->calls, rows->trace);
    calls_destroy(rows->calls);
    event_row_close(&rows->row);
    free(rows->ended.items);
    free(rows);
}

static const struct source_type source = {open_rows, next, field, close_rows, NULL};
const struct fixed_table spans_table = {"spans", columns, COLUMN_TOTAL, &source};
