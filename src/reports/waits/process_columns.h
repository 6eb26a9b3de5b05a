/* The columns that say whose a row is. A table of one process leaves them out. */
#ifndef TDFT_REPORTS_WAITS_PROCESS_COLUMNS_H
#define TDFT_REPORTS_WAITS_PROCESS_COLUMNS_H

#include "reports/common/section.h"

enum {
    PROCESS_COLUMN_COUNT = 2
};

/* They come first in a list of columns. */
#define PROCESS_COLUMNS                                                                            \
    {"pid", "Pid", UNIT_TEXT},                                                                     \
    {                                                                                              \
        "program", "Program", UNIT_TEXT                                                            \
    }

/* Takes a cell for each of the other columns. `process` may be null. */
void add_row_of_process(struct table *table, const struct process *process,
                        const struct cell *cells);
/* The cells of those other columns. */
const struct cell *row_past_process(const struct table *table, size_t row);
/* Such as " of app (pid 7)"; empty if the table names no process. */
const char *of_process_in_row(const struct table *table, size_t row);

#endif
