/* SQLite over a trace. */
#ifndef TDFT_SQL_DATABASE_H
#define TDFT_SQL_DATABASE_H

#include "export/export.h"
#include "sql/source.h"

#include <sqlite3.h>

struct database {
    sqlite3 *sqlite;
    struct trace *trace;
    struct filter filter;
    VECTOR(struct table_shape *) shapes;
    size_t plan_count; /* SQLite asks for at least one plan for each use of a table */
    struct arena arena;
};

/* In memory, with the fixed tables and those of the tracepoints that `sql` names, all virtual. */
bool database_open(struct database *database, struct trace *trace, const struct filter *filter,
                   const char *sql);
void database_close(struct database *database);

/* The same tables, as real ones in a file. */
exporter export_sqlite;

#endif
