/* A trace of either format, through every report and view, diff, every export and SQL. */
#include "base/io.h"
#include "read_all.h"
#include "reports/diff/diff.h"
#include "sql/database.h"
#include "sql/results.h"
#include "views/views.h"

#include <sys/mman.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "not so: %s\n", what);
        abort();
    }
}

static void require_json(struct slice text)
{
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    require(text.size == 0 || (yajl_parse(parser, (const unsigned char *)text.data, text.size) ==
                                   yajl_status_ok &&
                               yajl_complete_parse(parser) == yajl_status_ok),
            "the output is JSON");
    yajl_free(parser);
}

static void require_json_in(int fd)
{
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    char *text = allocate(size, 1);
    require(read_all_at(fd, text, size, 0), "the output can be read back");
    require_json((struct slice){text, size});
    free(text);
}

static void show(struct document *document)
{
    struct sink out = sink_growing();
    document_rank(document);
    put_json_view(&out, document);
    require_json(sink_slice(&out));
    put_text_view(&out, document);
    put_html_view(&out, document);
    sink_free(&out);
    document_free(document);
}

static void show_section(const struct section *section)
{
    struct document document = {.title = "fuzz", .shows_all = true};
    document_add(&document, section);
    show(&document);
}

static void report(struct trace *trace)
{
    struct analysis analysis;
    analyse(&analysis, trace, &(struct filter){0}, NULL);
    struct document overview = {
        .title = "fuzz", .is_overview = true, .trace = trace, .scene = &analysis.scene};
    for (size_t i = 0; i < analysis.count; i++) {
        show_section(&analysis.runs[i].section);
        if (analysis.runs[i].section.has_data)
            document_add(&overview, &analysis.runs[i].section);
    }
    show(&overview);
    analysis_free(&analysis);
}

/* The other run is the trace's own end. */
static void compare(struct trace *trace)
{
    const struct filter tail = {.has_tail = true, .tail = 5};
    struct analysis runs[2];
    analyse(&runs[0], trace, NULL, NULL);
    analyse(&runs[1], trace, &tail, NULL);
    for (size_t good = 0; good < COUNT_OF(runs); good++) {
        struct section section;
        compare_runs(&runs[good], &runs[1 - good], &section);
        show_section(&section);
        section_free(&section);
    }
    analysis_free(&runs[0]);
    analysis_free(&runs[1]);
}

/* Returns the output, which the caller closes. */
static int run_export(struct trace *trace, exporter *write)
{
    char in_memory[] = ":memory:";
    struct new_file file = {.fd = memfd_create("output", MFD_CLOEXEC), .temporary_path = in_memory};
    const struct filter all = {0};
    write(&(struct export_job){trace, &all, file.fd, &file});
    return file.fd;
}

static void export_json(struct trace *trace)
{
    exporter *const exporters[] = {export_jsonl, export_chrome};
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        int fd = run_export(trace, exporters[i]);
        require_json_in(fd);
        close(fd);
    }
}

static void export_tables(struct trace *trace)
{
    close(run_export(trace, export_csv));
    close(run_export(trace, export_folded));
    close(run_export(trace, export_perfetto));
    close(run_export(trace, export_sqlite));
}

static void export_traces(struct trace *trace)
{
    close(run_export(trace, export_archive));
    close(run_export(trace, export_trc));
}

static void ask(struct trace *trace, const char *sql, enum result_style style)
{
    struct database database;
    sqlite3_stmt *statement = NULL;
    struct output output = output_to(memfd_create("output", MFD_CLOEXEC));
    bool is_answered =
        database_open(&database, trace, &(struct filter){0}, sql) &&
        sqlite3_prepare_v2(database.sqlite, sql, -1, &statement, NULL) == SQLITE_OK &&
        put_results(&output, statement, style);
    sqlite3_finalize(statement);
    database_close(&database);
    if (output_finish(&output) && is_answered && style == RESULT_JSON)
        require_json_in(output.fd);
    close(output.fd);
}

static void query(struct trace *trace)
{
    ask(trace, "select * from events", RESULT_JSON);
    ask(trace, "select * from spans", RESULT_CSV);
    ask(trace, "select * from threads", RESULT_TABLE);
    ask(trace, "select * from definitions", RESULT_TABLE);
    ask(trace, "select * from Trc_M_all", RESULT_JSON);
    ask(trace, "select * from Trc_T_tick", RESULT_TABLE);
    ask(trace, "select count(*) from events where time_ns > (select avg(time_ns) from events)",
        RESULT_CSV);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static trace_use *const uses[] = {report,        compare,       export_json,
                                      export_tables, export_traces, query};
    /* The magic takes the place of these two bytes, so they are free to choose. */
    if (size >= 2)
        use_as_trace(slice_of(data[0] == 'U' ? "UTTH" : SEGMENT_MAGIC), data, size,
                     uses[data[1] % COUNT_OF(uses)]);
    return 0;
}
