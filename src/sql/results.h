/* The rows of a statement as an aligned table, CSV or JSON. */
#ifndef TDFT_SQL_RESULTS_H
#define TDFT_SQL_RESULTS_H

#include "export/output.h"

#include <sqlite3.h>

enum result_style {
    RESULT_TABLE,
    RESULT_CSV,
    RESULT_JSON
};

/* False if SQLite reports an error. A failed write shows in `output`. */
bool put_results(struct output *output, sqlite3_stmt *statement, enum result_style style);

#endif
