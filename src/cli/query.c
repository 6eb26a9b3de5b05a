#include "cli/filters.h"
#include "cli/traces.h"
#include "sql/database.h"
#include "sql/results.h"

#include <unistd.h>

static struct {
    bool wants_json;
    bool wants_csv;
} given;

static const struct flag flags[] = {
    {"json", 0, NULL, "write an array of objects", .is_set = &given.wants_json},
    {"csv", 0, NULL, "write CSV", .is_set = &given.wants_csv},
    {0},
};

static enum status run_statements(sqlite3 *sqlite, const char *sql)
{
    struct output output = output_to(STDOUT_FILENO);
    enum status status = STATUS_DONE;
    while (status == STATUS_DONE && *sql && !output.error) {
        sqlite3_stmt *statement;
        if (sqlite3_prepare_v2(sqlite, sql, -1, &statement, &sql) != SQLITE_OK ||
            (statement &&
             !put_results(&output, statement,
                          given.wants_json ? RESULT_JSON
                                           : (given.wants_csv ? RESULT_CSV : RESULT_TABLE)))) {
            const char *message = sqlite3_errmsg(sqlite);
            status =
                fail("%s%s", message,
                     strstr(message, "no such table") ? "; the tables are events, spans, threads, "
                                                        "definitions, and each name in definitions"
                                                      : "");
        }
        sqlite3_finalize(statement);
    }
    return output_finish(&output) || status != STATUS_DONE ? status : write_failed(NULL);
}

static enum status run(struct operands operands)
{
    if (operands.count == 0 || (given.wants_json && given.wants_csv))
        return wrong_usage(operands.count ? "give either --json or --csv, not both"
                                          : "give a query and a trace");
    struct trace trace;
    struct filter filter;
    enum status status =
        open_traces(&trace, (struct operands){operands.words + 1, operands.count - 1});
    if (status == STATUS_DONE)
        status = make_filter(&trace, &filter);
    if (status != STATUS_DONE)
        return close_traces(&trace, status);
    warn_about_repeats(&trace, &filter);
    hide_progress_if_listing_on_terminal(&trace);
    struct database database;
    if (database_open(&database, &trace, &filter, operands.words[0]))
        status = run_statements(database.sqlite, operands.words[0]);
    else
        status = fail("cannot start SQLite");
    database_close(&database);
    return close_traces(&trace, status);
}

const struct command query_command = {
    .name = "query",
    .operands = "SQL TRACE... [--json | --csv]",
    .summary = "Ask a question in SQL",
    .details =
        "The tables are events, spans, threads and definitions, and one for each tracepoint\n"
        "under its own name, with a column for each argument.\n" WHAT_A_TRACE_IS,
    .example = "tdftrace query 'select name, count(*) from events group by 1' app.tdft",
    .flags = {flags, trace_flags, filter_flags},
    .run = run,
};
