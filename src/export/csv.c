#include "export/export.h"

#include "export/csv_field.h"
#include "export/fields.h"
#include "export/lines.h"
#include "export/output.h"

#include <unistd.h>

struct printer {
    struct event_row row;
    bool is_terminal;
};

static void put_line(void *state, struct sink *out, const struct event *event, uint32_t annotation)
{
    (void)annotation;
    struct printer *printer = state;
    event_row_set(&printer->row, event);
    for (enum event_column column = 0; column < EVENT_COLUMN_COUNT; column++) {
        struct field field = event_field(&printer->row, column);
        if (field.type == FIELD_INTEGER)
            sink_signed(out, field.integer);
        else if (field.type == FIELD_TEXT)
            put_csv_text(out, field.text, printer->is_terminal);
        sink_text(out, column + 1 < EVENT_COLUMN_COUNT ? "," : "\r\n");
    }
}

static void *open_printer(const void *is_terminal)
{
    struct printer *printer = allocate(1, sizeof *printer);
    event_row_open(&printer->row);
    printer->is_terminal = *(const bool *)is_terminal;
    return printer;
}

static void close_printer(void *state)
{
    struct printer *printer = state;
    event_row_close(&printer->row);
    free(printer);
}

bool export_csv(const struct export_job *job)
{
    struct output heading = output_to(job->fd);
    for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
        sink_printf(&heading.pending, "%s%s", event_columns[i].name,
                    i + 1 < EVENT_COLUMN_COUNT ? "," : "\r\n");
    bool is_terminal = isatty(job->fd);
    struct line_format format = {
        .options = &is_terminal, .open = open_printer, .put = put_line, .close = close_printer};
    return output_finish(&heading) && write_lines(job->trace, job->filter, &format, job->fd, NULL);
}
