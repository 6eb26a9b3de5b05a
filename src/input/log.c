#include "input/log.h"

#include "base/calendar.h"
#include "base/escape.h"
#include "base/memory.h"

#include <stdarg.h>
#include <unistd.h>

void log_say(struct log *log, const char *name, const char *format, ...)
{
    if (!log->stream)
        return;
    progress_erase(log);
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct sink line = sink_growing();
    escape_for_terminal(&line, slice_of(name));
    sink_text(&line, ": ");
    escape_for_terminal(&line, slice_of(message));
    fprintf(log->stream, "tdftrace: %s\n", sink_string(&line));
    sink_free(&line);
}

void log_damage(struct log *log, const char *name, uint64_t offset, const char *what)
{
    if (log->damage_count == DAMAGE_REPORT_LIMIT)
        return;
    for (size_t i = 0; i < log->damage_count; i++) {
        if (log->damage[i].name == name && log->damage[i].offset == offset)
            return;
    }
    log->damage[log->damage_count].name = name;
    log->damage[log->damage_count++].offset = offset;
    log_say(log, name, "damaged at offset %ju: %s%s", (uintmax_t)offset, what,
            log->damage_count == DAMAGE_REPORT_LIMIT ? " (further damage is not listed)" : "");
}

void progress_start(struct log *log)
{
    if (log->stream && isatty(fileno(log->stream)))
        log->progress_due_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_SECOND / 2;
}

void progress_stop(struct log *log)
{
    progress_erase(log);
    log->progress_due_ns = 0;
}

void progress_add(struct log *log, size_t bytes)
{
    log->bytes_read += bytes;
    if (log->progress_due_ns == 0 || clock_ns(CLOCK_MONOTONIC) < log->progress_due_ns)
        return;
    double percent = 100 * (double)log->bytes_read / ((double)log->bytes_in_all + 1);
    fprintf(log->stream, "\rtdftrace: reading, %.0f%%\033[K", percent < 99 ? percent : 99);
    log->shows_progress = true;
    log->progress_due_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_SECOND / 5;
}

void progress_erase(struct log *log)
{
    if (log->shows_progress)
        fputs("\r\033[K", log->stream);
    log->shows_progress = false;
}
