/* The table `threads`. */
#include "sql/source.h"

#include "analysis/census.h"

enum {
    WRITER_COLUMNS = WRITER_COLUMN_END - COLUMN_HOST
};

static const struct column_type columns[] = {
    {"host", FIELD_TEXT},        {"pid", FIELD_INTEGER},      {"thread", FIELD_TEXT},
    {"thread_name", FIELD_TEXT}, {"events", FIELD_INTEGER},   {"lost", FIELD_INTEGER},
    {"gaps", FIELD_INTEGER},     {"first_ns", FIELD_INTEGER}, {"last_ns", FIELD_INTEGER},
};

struct thread_rows {
    struct census census;
    size_t next;
    struct event sample;
    struct event_row row;
};

static void *open_rows(struct trace *trace, const struct table_shape *shape, struct filter filter,
                       const struct hints *hints)
{
    (void)shape;
    (void)hints;
    struct thread_rows *rows = allocate(1, sizeof *rows);
    census_take(&rows->census, trace, &filter);
    event_row_open(&rows->row);
    event_row_set(&rows->row, &rows->sample);
    return rows;
}

static bool next(void *context)
{
    struct thread_rows *rows = context;
    for (rows->sample.writer = NULL;
         !rows->sample.writer && rows->next < rows->census.threads.count;)
        rows->sample.writer = rows->census.threads.items[rows->next++].writer;
    if (rows->sample.writer)
        rows->sample.writer = latest_name(rows->sample.writer);
    return rows->sample.writer != NULL;
}

static struct field field(void *context, size_t column)
{
    struct thread_rows *rows = context;
    const struct thread_tally *thread = &rows->census.threads.items[rows->next - 1];
    const int64_t numbers[] = {(int64_t)thread->tally.events, (int64_t)thread->lost_events,
                               (int64_t)thread->gaps, thread->tally.first.time_ns,
                               thread->tally.last.time_ns};
    if (column < WRITER_COLUMNS)
        return event_field(&rows->row, (enum event_column)(COLUMN_HOST + column));
    bool is_time = column + 2 >= COUNT_OF(columns);
    return is_time && thread->tally.events == 0 ? text_field(NULL)
                                                : integer_field(numbers[column - WRITER_COLUMNS]);
}

static void close_rows(void *context)
{
    struct thread_rows *rows = context;
    census_free(&rows->census);
    event_row_close(&rows->row);
    free(rows);
}

static const struct source_type source = {open_rows, next, field, close_rows, NULL};
const struct fixed_table threads_table = {"threads", columns, COUNT_OF(columns), &source};
