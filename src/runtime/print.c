#include "runtime/print.h"

#include "base/calendar.h"
#include "runtime/recorder.h"
#include "runtime/tracks.h"
#include "runtime/warn.h"
#include "template/render.h"
#include "template/types.h"

enum {
    LINE_SIZE = 2048
};

static void put_heading(struct sink *line, const struct hit *hit, char thread_mark,
                        size_t name_width)
{
    int64_t now = clock_ns(CLOCK_REALTIME);
    put_time_of_day(line, now / NS_PER_SECOND);
    sink_char(line, '.');
    sink_zero_padded(line, (uint64_t)(now % NS_PER_SECOND / NS_PER_MS), 3);
    sink_char(line, thread_mark);
    sink_text(line, "0x");
    sink_hex(line, own_thread_id());
    /* A name that fills its column would run into the thread id. */
    sink_char(line, ' ');
    size_t start = sink_size(line);
    sink_text(line, hit->module->name);
    sink_pad_left(line, start, name_width - 1, ' ');
    sink_char(line, '.');
    start = sink_size(line);
    sink_unsigned(line, hit->id);
    sink_pad_right(line, start, 6);
    sink_char(line, ' ');
}

void print_failed_assertion(const struct hit *hit)
{
    char buffer[LINE_SIZE];
    struct sink line = sink_over(buffer, sizeof buffer);
    put_heading(&line, hit, ' ', 8);
    sink_text(&line, "*   ");
    render_arguments(&line, span_of(ASSERTION_FORMAT), hit->arguments, DEFAULT_TEXT_LIMIT);
    sink_char(&line, '\n');
    write_stderr(sink_span(&line));
}
