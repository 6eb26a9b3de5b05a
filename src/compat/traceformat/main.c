/* Stands in for OpenJ9's traceformat. */
#include "base/escape.h"
#include "base/file.h"
#include "base/io.h"
#include "compat/traceformat/statistics.h"
#include "compat/traceformat/summary.h"
#include "reader/warnings.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

enum {
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_DAMAGED = 3
};

static const char usage[] =
    "Usage: traceformat INPUT [OUTPUT] [options]\n"
    "  OUTPUT              defaults to INPUT.fmt. A # in INPUT stands for every generation\n"
    "  -datfile=A,B        definitions; else those beside INPUT and under JAVA_HOME\n"
    "  -indent             indent by call depth\n"
    "  -summary            write the summary only\n"
    "  -threads=ID,ID      only these threads' events\n"
    "  -timezone=+HH:MM    shift all times; with no value, to the local zone\n"
    "  -format_time=no     print the raw counter\n"
    "  -statistics         print bytes and counts by component and tracepoint\n"
    "  -verbose, -debug    accepted; warnings are always printed\n";

struct request {
    const char *input;
    const char *output;
    struct slice definitions;
    const char *threads;
    int offset_minutes;
    bool is_local_zone;
    bool indent;
    bool summary;
    bool statistics;
    bool format_time;
    bool verbose;
};

static bool parse_switch(struct slice value, bool *setting)
{
    *setting = value.size == 0 || slice_is(value, "yes") || slice_is(value, "true");
    return *setting || slice_is(value, "no") || slice_is(value, "false");
}

static bool parse_zone(struct slice value, struct request *request)
{
    request->is_local_zone = value.size == 0;
    int sign = slice_take_prefix(&value, "-") ? -1 : slice_take_prefix(&value, "+");
    uint64_t hours;
    uint64_t minutes;
    if (!sign || !slice_to_decimal(slice_take_until(&value, ':'), &hours) ||
        !slice_to_decimal(value, &minutes) || hours > 14 || minutes > 60)
        return request->is_local_zone;
    request->offset_minutes = sign * (int)(60 * hours + minutes);
    return true;
}

static bool are_numbers(struct slice list)
{
    bool good = list.size > 0;
    for (uint64_t id; good && list.size > 0;)
        good = slice_to_number(slice_take_until(&list, ','), &id);
    return good;
}

static bool parse_option(struct slice value, struct request *request)
{
    struct slice name = slice_take_until(&value, '=');
    if (slice_is(name, "-datfile")) {
        request->definitions = value;
        return value.size > 0;
    }
    if (slice_is(name, "-threads")) {
        request->threads = value.data;
        return are_numbers(value);
    }
    if (slice_is(name, "-timezone"))
        return parse_zone(value, request);
    const struct {
        const char *name;
        bool *setting;
    } switches[] = {{"-indent", &request->indent},
                    {"-summary", &request->summary},
                    {"-statistics", &request->statistics},
                    {"-format_time", &request->format_time},
                    {"-verbose", &request->verbose}};
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (slice_is(name, switches[i].name))
            return parse_switch(value, switches[i].setting);
    }
    return slice_is(name, "-debug");
}

static bool add_generations(struct trace *trace, const char *pattern)
{
    char *path = duplicate(slice_of(pattern));
    char *mark = access(path, F_OK) == 0 ? NULL : strchr(path, '#');
    bool good = true;
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; mark && *digit; digit++) {
        *mark = *digit;
        good = good && (access(path, F_OK) != 0 || trace_add_file(trace, path));
    }
    free(path);
    return trace->inputs.count > 0 ? good : trace_add_file(trace, pattern);
}

/* Returns 0, or the exit status. */
static int open_input(struct trace *trace, const struct request *request)
{
    for (struct slice rest = request->definitions; rest.size > 0;) {
        if (!trace_add_definitions(trace,
                                   arena_copy(&trace->model.arena, slice_take_until(&rest, ','))))
            return STATUS_FAILED;
    }
    if (!add_generations(trace, request->input))
        return STATUS_FAILED;
    if (trace->model.processes.count == 0)
        return STATUS_DAMAGED;
    if (!trace->model.processes.items[0]->trc || trace->model.processes.count > 1) {
        log_say(&trace->log, request->input,
                "traceformat reads the .trc files of one process; use 'tdftrace format'");
        return STATUS_FAILED;
    }
    trace_finish(trace);
    progress_start(&trace->log);
    return 0;
}

static bool write_output(struct trace *trace, const struct request *request,
                         struct listing *listing, uint64_t *count)
{
    struct new_file file;
    if (!new_file_open(&file, request->output))
        return false;
    struct sink text = sink_growing();
    put_summary(&text, trace, &listing->time);
    if (!request->summary)
        put_heading(&text, &listing->time);
    listing->is_for_terminal = isatty(file.fd);
    if (listing->is_for_terminal) {
        struct sink raw = text;
        text = sink_growing();
        escape_lines_for_terminal(&text, sink_slice(&raw));
        sink_free(&raw);
    }
    bool done = write_all(file.fd, text.begin, sink_size(&text)) &&
                (request->summary || write_listing(trace,
                                                   &(struct filter){.threads = request->threads,
                                                                    .tie_rule = TIES_AS_IN_OPENJ9},
                                                   listing, file.fd, count));
    sink_free(&text);
    if (done)
        return new_file_commit(&file);
    new_file_discard(&file);
    return false;
}

static int format(struct trace *trace, struct request *request)
{
    const struct trc_header *header = trace->model.processes.items[0]->trc;
    struct tm local;
    if (request->is_local_zone && localtime_r(&(time_t){(time_t)(header->start_ms / 1000)}, &local))
        request->offset_minutes = (int)(local.tm_gmtoff / 60);
    struct listing listing = {time_style_of(header, request->offset_minutes, !request->format_time),
                              .indent = request->indent};
    if (trace_reads_file(trace, request->output)) {
        log_say(&trace->log, request->output,
                "this is the input; choose another name for the output");
        return STATUS_USAGE;
    }
    double megabytes = 0;
    for (size_t i = 0; i < trace->inputs.count; i++)
        megabytes += (double)trace->inputs.items[i]->size / (1 << 20);
    struct sink name = sink_growing();
    escape_for_terminal(&name, slice_of(request->output));
    printf("Writing formatted trace output to file %s\nProcessing %gMb of binary trace data\n",
           sink_string(&name), megabytes);
    sink_free(&name);
    fflush(stdout);

    uint64_t count = 0;
    if (!write_output(trace, request, &listing, &count)) {
        log_say(&trace->log, request->output, "cannot write: %s", strerror(errno));
        return STATUS_FAILED;
    }
    if (request->statistics)
        print_statistics(trace, &(struct filter){.threads = request->threads});
    if (listing.losses > 0)
        log_say(&trace->log, request->input,
                "warning: events were lost in %ju places; 'tdftrace format' shows where",
                (uintmax_t)listing.losses);
    size_t warnings = warn_about_definitions(trace) + listing.losses;
    printf("Completed processing of %ju tracepoints with %zu warnings and %zu errors\n",
           (uintmax_t)count, warnings, trace->log.damage_count);
    return trace->log.damage_count > 0 ? STATUS_DAMAGED : 0;
}

int main(int argc, char **argv)
{
    struct request request = {.format_time = true};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "-help") == 0 || strcmp(argv[i], "--help") == 0)
            return fputs(usage, stderr) < 0;
        if (argv[i][0] == '-' ? !parse_option(slice_of(argv[i]), &request)
                              : request.output != NULL) {
            fprintf(stderr, "traceformat: bad argument '%s'\n%s", argv[i], usage);
            return STATUS_USAGE;
        }
        if (argv[i][0] != '-')
            *(request.input ? &request.output : &request.input) = argv[i];
    }
    if (!request.input) {
        fputs(usage, stderr);
        return STATUS_USAGE;
    }
    struct sink default_output = sink_growing();
    sink_printf(&default_output, "%s.fmt", request.input);
    request.output = request.output ? request.output : sink_string(&default_output);

    struct trace trace = {.log.stream = stderr};
    int status = open_input(&trace, &request);
    if (status == 0)
        status = format(&trace, &request);
    trace_close(&trace);
    sink_free(&default_output);
    return status;
}
