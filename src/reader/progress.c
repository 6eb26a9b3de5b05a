#include "reader/progress.h"

#include "base/calendar.h"

#include <unistd.h>

void progress_start(struct trace *trace)
{
    if (trace->messages && isatty(fileno(trace->messages)))
        trace->progress_due_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_SECOND / 2;
}

void progress_stop(struct trace *trace)
{
    progress_erase(trace);
    trace->progress_due_ns = 0;
}

void progress_update(struct trace *trace)
{
    if (trace->progress_due_ns == 0 || clock_ns(CLOCK_MONOTONIC) < trace->progress_due_ns)
        return;
    double total = 1;
    for (size_t i = 0; i < trace->inputs.count; i++)
        total += (double)trace->inputs.items[i]->size;
    double percent = 100 * (double)trace->bytes_read / total;
    fprintf(trace->messages, "\rtdftrace: reading, %.0f%%\033[K", percent < 99 ? percent : 99);
    trace->shows_progress = true;
    trace->progress_due_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_SECOND / 5;
}

void progress_erase(struct trace *trace)
{
    if (trace->shows_progress)
        fputs("\r\033[K", trace->messages);
    trace->shows_progress = false;
}
