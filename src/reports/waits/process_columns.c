#include "reports/waits/process_columns.h"

static size_t count_process_columns(const struct table *table)
{
    return strcmp(table->columns[0].key, "pid") == 0 ? PROCESS_COLUMN_COUNT : 0;
}

void add_row_of_process(struct table *table, const struct process *process,
                        const struct cell *cells)
{
    size_t first = count_process_columns(table);
    struct cell *row = allocate(table->column_count, sizeof *row);
    if (first > 0 && process) {
        row[0] = TEXT(sentence(table->section, "%u", process->summary.pid));
        row[1] = TEXT(process_title(process));
    }
    memcpy(row + first, cells, (table->column_count - first) * sizeof *row);
    add_row(table, row);
    free(row);
}

const struct cell *row_past_process(const struct table *table, size_t row)
{
    return row_at(table, row) + count_process_columns(table);
}

const char *of_process_in_row(const struct table *table, size_t row)
{
    const struct cell *cells = row_at(table, row);
    if (count_process_columns(table) == 0 || !cells[0].text)
        return "";
    return sentence(table->section, " of %s (pid %s)", cells[1].text, cells[0].text);
}
