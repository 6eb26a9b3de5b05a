#include "export/export.h"

#include "export/csv_field.h"
#include "export/fields.h"
#include "export/lines.h"
#include "export/output.h"

static void put_line(void *state, struct sink *out, const struct event *event, uint32_t annotation)
{
    (void)annotation;
    event_row_set(state, event);
    for (enum event_column column = 0; column < EVENT_COLUMN_COUNT; column++) {
        struct field field = event_field(state, column);
        if (field.type == FIELD_INTEGER)
            sink_signed(out, field.integer);
        else if (field.type == FIELD_TEXT)
            put_csv_text(out, field.text);
        sink_text(out, column + 1 < EVENT_COLUMN_COUNT ? "," : "\r\n");
    }
}

static void *open_row(const void *options)
{
    (void)options;
    struct event_row *row = allocate(1, sizeof *row);
    event_row_open(row);
    return row;
}

static void close_row(void *row)
{
    event_row_close(row);
    free(row);
}

bool export_csv(const struct export_job *job)
{
    struct output heading = output_to(job->fd);
    for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
        sink_printf(&heading.pending, "%s%s", event_columns[i].name,
                    i + 1 < EVENT_COLUMN_COUNT ? "," : "\r\n");
    struct line_format format = {.open = open_row, .put = put_line, .close = close_row};
    return output_finish(&heading) && write_lines(job->trace, job->filter, &format, job->fd, NULL);
}
