/* What reading has to tell the user: errors, damage, and how far a long pass has come. */
#ifndef TDFT_INPUT_LOG_H
#define TDFT_INPUT_LOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    DAMAGE_REPORT_LIMIT = 10
};

/* A zeroed one is silent, and still counts damage. */
struct log {
    FILE *stream;
    struct {
        const char *name;
        uint64_t offset;
    } damage[DAMAGE_REPORT_LIMIT];
    size_t damage_count;
    uint64_t bytes_read;
    uint64_t bytes_in_all;
    int64_t progress_due_ns; /* 0: none is shown */
    bool shows_progress;
};

void log_say(struct log *log, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Says it once for each place, however many passes meet it. `name` must outlive the log. */
void log_damage(struct log *log, const char *name, uint64_t offset, const char *what);

/* Does nothing unless the log goes to a terminal. */
void progress_start(struct log *log);
void progress_stop(struct log *log);
void progress_add(struct log *log, size_t bytes);
/* Clears the line, for whatever is printed next. */
void progress_erase(struct log *log);

#endif
