/* The table `events`, and one table for each tracepoint. */
#include "sql/source.h"

#include "reader/read_ahead.h"
#include "sql/range_check.h"

enum {
    FIRST_ARGUMENT_COLUMN = WRITER_COLUMN_END + 1
};

struct event_rows {
    const struct table_shape *shape;
    struct hints hints;
    bool checks_each; /* else the reader has chosen the events */
    int64_t number;
    struct range_check range; /* belongs to the thread that reads */
    struct read_ahead *events;
    struct event_row row;
};

static const struct source_type tracepoint_source;

static bool is_in_table(const struct tracepoint *tracepoint, const void *context)
{
    const struct table_shape *shape = ((const struct event_rows *)context)->shape;
    return shape->type != &tracepoint_source ||
           (tracepoint->definition && strcmp(shape->name, tracepoint->definition->name) == 0);
}

/* Texts match as under the loosest collation, since SQLite does not always say which an IN has. */
static bool may_be_among(struct field field, struct choices choices)
{
    for (size_t i = 0; i < choices.count; i++) {
        const struct field *value = &choices.values[i];
        if (field.type == FIELD_INTEGER
                ? field.integer == value->integer
                : slice_equals_nocase(slice_trim(field.text), slice_trim(value->text)))
            return true;
    }
    return choices.count == 0;
}

static bool is_wanted(const struct tracepoint *tracepoint, const void *context)
{
    const struct hints *hints = &((const struct event_rows *)context)->hints;
    const char *name = tracepoint->definition ? tracepoint->definition->name : NULL;
    return is_in_table(tracepoint, context) &&
           may_be_among(integer_field(tracepoint->id), hints->id) &&
           may_be_among(text_field(tracepoint->component->name), hints->component) &&
           may_be_among(text_field(name), hints->name);
}

static void limit_wall_time(struct time_limits *limits, struct period period)
{
    struct period given = period_within(*limits);
    if (period.from_ns > given.from_ns) {
        limits->has_from = true;
        limits->from_ns = period.from_ns;
    }
    if (period.to_ns < given.to_ns) {
        limits->has_to = true;
        limits->to_ns = period.to_ns;
    }
}

static size_t keep_in_range(const struct event **events, size_t count, void *context)
{
    return range_check_keep(&((struct event_rows *)context)->range, events, count);
}

static void limit_argument(struct event_rows *rows, struct filter *filter)
{
    const struct hints *hints = &rows->hints;
    if (rows->shape->type != &tracepoint_source || hints->column < FIRST_ARGUMENT_COLUMN)
        return;
    rows->range = (struct range_check){
        .argument = rows->shape->arguments.items[hints->column - FIRST_ARGUMENT_COLUMN],
        .lowest = hints->lowest,
        .highest = hints->highest,
    };
    filter->keep = keep_in_range;
}

static void *open_rows(struct trace *trace, const struct table_shape *shape, struct filter filter,
                       const struct hints *hints)
{
    struct event_rows *rows = allocate(1, sizeof *rows);
    rows->shape = shape;
    rows->hints = *hints;
    /* A tail is of the whole trace, and not of what a query picks from it. */
    rows->checks_each = filter.has_tail || hints->numbers_rows;
    filter.context = rows;
    if (!rows->checks_each) {
        filter.wants = is_wanted;
        limit_wall_time(&filter.wall, hints->wall);
        limit_argument(rows, &filter);
    } else if (!filter.has_tail) {
        filter.wants = is_in_table;
    }
    rows->events = read_ahead_open(trace, &filter, hints->is_only_scan);
    event_row_open(&rows->row);
    return rows;
}

/* Passes the same events as the reader would, and counts the table's other rows on the way. */
static const struct event *next_checked(struct event_rows *rows)
{
    for (const struct event *event; (event = read_ahead_next(rows->events));) {
        const struct tracepoint *tracepoint = event->tracepoint;
        if (tracepoint ? !is_in_table(tracepoint, rows) : rows->shape->type == &tracepoint_source)
            continue;
        rows->number++;
        if (period_holds(rows->hints.wall, event->time_ns) &&
            (!tracepoint || is_wanted(tracepoint, rows)))
            return event;
    }
    return NULL;
}

static inline bool next_event(void *context)
{
    struct event_rows *rows = context;
    event_row_set(&rows->row,
                  rows->checks_each ? next_checked(rows) : read_ahead_next(rows->events));
    return rows->row.event != NULL;
}

static int64_t row_number(void *context)
{
    return ((struct event_rows *)context)->number;
}

static struct field field_of_event(void *context, size_t column)
{
    return event_field(&((struct event_rows *)context)->row, (enum event_column)column);
}

static void close_rows(void *context)
{
    struct event_rows *rows = context;
    read_ahead_close(rows->events);
    event_row_close(&rows->row);
    free(rows->range.plans.items);
    free(rows);
}

/* Two definitions may share a name and differ in their arguments, so those go by name. */
struct field tracepoint_field(struct event_row *row, const struct table_shape *shape, size_t column)
{
    if (column < FIRST_ARGUMENT_COLUMN)
        return event_field(row,
                           column < WRITER_COLUMN_END ? (enum event_column)column : COLUMN_MESSAGE);
    const struct tracepoint *tracepoint = row->event->tracepoint;
    const char *name = shape->arguments.items[column - FIRST_ARGUMENT_COLUMN];
    size_t index = column - FIRST_ARGUMENT_COLUMN;
    if (index >= tracepoint->argument_count ||
        strcmp(tracepoint->arguments[index].name, name) != 0) {
        for (index = 0; index < tracepoint->argument_count &&
                        strcmp(tracepoint->arguments[index].name, name) != 0;)
            index++;
    }
    return argument_field(row, index);
}

static struct field field_of_tracepoint(void *context, size_t column)
{
    struct event_rows *rows = context;
    return tracepoint_field(&rows->row, rows->shape, column);
}

static bool next_of_tracepoint(void *context)
{
    struct event_rows *rows = context;
    const struct hints *hints = &rows->hints;
    while (next_event(rows)) {
        if (!rows->row.event->tracepoint)
            continue;
        if (hints->column < 0 || rows->range.argument)
            return true;
        struct field field = field_of_tracepoint(rows, (size_t)hints->column);
        if (field.type != FIELD_INTEGER ||
            (field.integer >= hints->lowest && field.integer <= hints->highest))
            return true;
    }
    return false;
}

static const struct source_type event_source = {open_rows, next_event, field_of_event, close_rows,
                                                row_number};
static const struct source_type tracepoint_source = {open_rows, next_of_tracepoint,
                                                     field_of_tracepoint, close_rows, row_number};

const struct fixed_table events_table = {"events", event_columns, EVENT_COLUMN_COUNT,
                                         &event_source};

static bool has_column(const struct table_shape *shape, struct slice name)
{
    for (size_t i = 0; i < shape->columns.count; i++) {
        if (slice_is(name, shape->columns.items[i].name))
            return true;
    }
    return false;
}

/* A value past INT64_MAX is text, which a column of integers would round to a real. */
static enum field_type declared_type(const struct piece *piece)
{
    enum field_type type = argument_type(piece);
    bool is_wide = piece->storage == STORE_INT64 || piece->storage == STORE_WORD;
    return type == FIELD_INTEGER && is_wide && !piece->is_signed ? FIELD_NULL : type;
}

struct table_shape shape_of_tracepoint(const struct tdft_definition *definition,
                                       struct arena *arena)
{
    struct table_shape shape = {.name = definition->name, .type = &tracepoint_source};
    for (size_t i = 0; i < FIRST_ARGUMENT_COLUMN; i++)
        *VECTOR_PUSH(shape.columns) = event_columns[i < WRITER_COLUMN_END ? i : COLUMN_MESSAGE];
    struct sink name = sink_growing();
    struct slice rest = slice_of(definition->format);
    for (struct piece piece;
         template_next(&rest, &piece) && shape.arguments.count < TEMPLATE_ARGUMENT_LIMIT;) {
        if (piece.storage == STORE_NOTHING)
            continue;
        sink_rewind(&name, 0);
        template_argument_name(slice_of(definition->format), shape.arguments.count, &name);
        *VECTOR_PUSH(shape.arguments) = arena_copy(arena, sink_slice(&name));
        /* SQL ignores case, and an argument may be called "thread". */
        while (has_column(&shape, sink_slice(&name)))
            sink_char(&name, '_');
        *VECTOR_PUSH(shape.columns) =
            (struct column_type){arena_copy(arena, sink_slice(&name)), declared_type(&piece)};
    }
    sink_free(&name);
    return shape;
}
