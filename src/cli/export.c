#include "cli/filters.h"
#include "cli/traces.h"
#include "defs/catalog.h"
#include "sql/database.h"

#include <sys/stat.h>
#include <unistd.h>

struct format {
    const char *name;
    exporter *write;
    bool needs_file;
};

static const struct format formats[] = {
    {"jsonl", export_jsonl, false},   {"csv", export_csv, false},
    {"chrome", export_chrome, false}, {"folded", export_folded, false},
    {"sqlite", export_sqlite, true},  {"trc", export_trc, true},
    {"tdft", export_archive, true},   {"perfetto", export_perfetto, false},
};

static struct {
    const char *format_name;
    const char *output;
} given;

static const struct flag flags[] = {
    {"to", 0, "FORMAT", "jsonl, csv, perfetto, chrome, folded, sqlite, trc or tdft",
     .value = &given.format_name},
    {"output", 'o', "FILE", "write to FILE, which appears only once it is complete",
     .value = &given.output},
    {0},
};

static bool would_replace_sent_dat(const struct format *format, const struct trace *trace)
{
    struct sink companion = sink_growing();
    put_companion_path(&companion, given.output);
    bool would = format->write == export_trc && trace_has_source(trace, sink_string(&companion));
    sink_free(&companion);
    return would;
}

static bool is_binary(const struct format *format)
{
    return format->needs_file || format->write == export_perfetto;
}

static bool drops_repeats(const struct format *format)
{
    return format->write == export_archive || format->write == export_trc;
}

static enum status write_to_file(const struct format *format, struct export_job job)
{
    if (would_replace_sent_dat(format, job.trace))
        return wrong_usage("the .dat file beside %s is being read; choose another name",
                           given.output);
    if (trace_reads_file(job.trace, given.output))
        return wrong_usage("%s is one of the traces being read; choose another name", given.output);
    struct new_file file;
    if (!new_file_open(&file, given.output))
        return write_failed(given.output);
    if (is_binary(format) && isatty(file.fd)) {
        new_file_discard(&file);
        return wrong_usage("--to %s is binary, and %s is a terminal", format->name, given.output);
    }
    job.fd = file.fd;
    job.file = &file;
    if (format->write(&job))
        return new_file_commit(&file) ? STATUS_DONE : write_failed(given.output);
    new_file_discard(&file);
    return write_failed(given.output);
}

static enum status export_as(const struct format *format, struct operands paths)
{
    if (given.output && strcmp(given.output, "-") == 0)
        given.output = NULL;
    if (!given.output && (format->needs_file || (is_binary(format) && isatty(STDOUT_FILENO))))
        return wrong_usage("--to %s needs a file name; add -o FILE", format->name);
    struct trace trace;
    struct filter filter;
    enum status status = open_traces(&trace, paths);
    if (status == STATUS_DONE)
        status = make_filter(&trace, &filter);
    if (status == STATUS_DONE && !drops_repeats(format))
        warn_about_repeats(&trace, &filter);
    struct export_job job = {&trace, &filter, STDOUT_FILENO, NULL};
    if (status == STATUS_DONE && given.output) {
        status = write_to_file(format, job);
    } else if (status == STATUS_DONE) {
        hide_progress_if_listing_on_terminal(&trace);
        status = format->write(&job) ? STATUS_DONE : write_failed(NULL);
    }
    return close_traces(&trace, status);
}

static enum status run(struct operands paths)
{
    if (!given.format_name)
        return wrong_usage("choose a format, as in --to jsonl");
    const char *names[COUNT_OF(formats) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (slice_is(slice_of(given.format_name), formats[i].name))
            return export_as(&formats[i], paths);
        names[i] = formats[i].name;
    }
    return unknown_word("format", given.format_name, names);
}

const struct command export_command = {
    .name = "export",
    .operands = "--to FORMAT TRACE... [-o FILE]",
    .summary = "Convert traces for other tools",
    .details =
        "perfetto is for Perfetto UI, chrome is Trace Event JSON, and folded is for flame-graph\n"
        "tools. tdft is a compact archive that needs no definitions. trc also writes a .dat file\n"
        "beside FILE.\n" WHAT_A_TRACE_IS,
    .example = "tdftrace export --to jsonl app.tdft -o app.jsonl",
    .flags = {flags, trace_flags, filter_flags},
    .run = run,
};
