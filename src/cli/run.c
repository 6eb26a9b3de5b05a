#include "base/calendar.h"
#include "cli/filters.h"
#include "cli/option_errors.h"
#include "cli/probing.h"
#include "cli/traces.h"
#include "live/aftermath.h"
#include "live/fold.h"
#include "live/keeper.h"
#include "live/naming.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    SHOWN_PER_THREAD = 5,
    SHOWN_AT_MOST = 40,
    NOT_EXECUTABLE = 126,
    NOT_FOUND = 127
};

static word_list options;
static word_list probes;
static const char *output;

static const struct flag flags[] = {
    {"options", 'x', "OPTIONS", "what to record, in the -Xtrace language; repeatable",
     .values = &options},
    {"probe", 'p', "LIST", "also record mem, vmem, file, dl, signal, cpu or all, with no rebuild",
     .values = &probes},
    {"output", 'o', "FILE", "stream every event to FILE; child processes get files beside it",
     .value = &output},
    {0},
};

static void show_last_events(const char *path)
{
    struct trace trace;
    struct text_style style;
    if (open_definitions(&trace) == STATUS_DONE && trace_add_file(&trace, path) &&
        make_style(&style, STDERR_FILENO) == STATUS_DONE) {
        trace_finish(&trace);
        bool has_few_threads = trace.model.strands.count * SHOWN_PER_THREAD <= SHOWN_AT_MOST &&
                               trace.model.strands.count > 1;
        struct filter filter = {.has_tail = true,
                                .tail_is_per_thread = has_few_threads,
                                .tail = has_few_threads ? SHOWN_PER_THREAD : SHOWN_AT_MOST / 2};
        say(has_few_threads ? "the last events of each thread:" : "the last events:");
        export_text(&trace, &filter, style, STDERR_FILENO);
    }
    close_traces(&trace, STATUS_DONE);
}

static void report_death(const char *program, int signal, const char *trace_path)
{
    say("%s died by signal %d (%s)%s", program, signal, strsignal(signal),
        trace_path ? "" : ", and left no trace");
    if (!trace_path)
        return;
    show_last_events(trace_path);
    say("the trace is in %s", trace_path);
}

static uint64_t announce_run(const char *absolute_output)
{
    uint64_t token = (uint64_t)clock_ns(CLOCK_REALTIME);
    (void)!getrandom(&token, sizeof token, GRND_NONBLOCK);
    struct sink value = sink_growing();
    sink_printf(&value, "%ju:%s", (uintmax_t)token, absolute_output);
    setenv("TDFTRACE_RUN", sink_string(&value), 1);
    sink_free(&value);
    return token;
}

/* The flags add to what TDFTRACE already says. */
static const char *all_options(void)
{
    word_list parts = {0};
    if (slice_of(getenv("TDFTRACE")).size > 0)
        *VECTOR_PUSH(parts) = getenv("TDFTRACE");
    for (size_t i = 0; i < options.count; i++)
        *VECTOR_PUSH(parts) = options.items[i];
    const char *joined = join_words(&parts, " -Xtrace:");
    free(parts.items);
    return joined ? joined : "";
}

static void name_addresses(const found_files *streams)
{
    for (size_t i = 0; i < streams->count; i++) {
        const struct found_file *stream = &streams->items[i];
        if (!stream->is_in_use && !append_code_names(stream->path, local_object_files()))
            say("cannot add function names to %s: %s", stream->path, strerror(errno));
    }
}

static void complete_output(const char *program, const char *executable, uint64_t token,
                            const found_files *recorders, pid_t child)
{
    found_files streams = {0};
    find_streams_of_run(&streams, token, output);
    const char *failed = fold_recorders(&streams, recorders);
    if (failed || !join_streams(&streams, output, child))
        say("cannot complete %s: %s", failed ? failed : output, strerror(errno));
    const char *obstacle =
        probes.count > 0 ? obstacle_to_probing(executable) : "has no tracepoints; try --probe all";
    name_addresses(&streams);
    if (streams.count > 0 && probes.count > 0 && obstacle)
        say("%s itself was not probed: it %s", program, obstacle);
    if (streams.count > 0)
        warn_of_own_allocator(program, executable);
    if (streams.count == 0) {
        unlink(output);
        say("nothing was recorded: %s %s", program,
            obstacle ? obstacle : "did not load the probes");
    } else if (streams.count > 1) {
        say("%zu other process%s recorded into files beside %s", streams.count - 1,
            streams.count == 2 ? "" : "es", output);
    }
    found_files_free(&streams);
}

static _Noreturn void refuse_program(const char *program, int error)
{
    say("cannot run %s: %s", program, strerror(error));
    exit(error == ENOENT ? NOT_FOUND : NOT_EXECUTABLE);
}

/* The files stay open, so that they give names even if the program deletes or replaces them. */
static bool run_and_keep_code(char *const words[], const char *executable, uint64_t token,
                              struct child_outcome *outcome)
{
    struct object_files *files = local_object_files();
    hold_file(&files->held, open(executable, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct keeper keeper;
    keeper_start(&keeper, files, token, probes.count > 0);
    bool has_run = run_child(words, outcome);
    int error = errno;
    keeper_stop(&keeper);
    errno = error;
    return has_run;
}

static enum status run(struct operands program)
{
    static struct start_plan plan;
    if (program.count == 0)
        return wrong_usage("name a program to run, after --");
    const char *chosen = all_options();
    if (plan_start(&plan, chosen, false) != STATUS_DONE)
        return STATUS_USAGE;
    setenv("TDFTRACE", chosen, 1);
    enum status status = probes.count > 0 ? preload_probes(join_words(&probes, ",")) : STATUS_DONE;
    if (status != STATUS_DONE)
        return status;
    if (probes.count > 0 && !output)
        say("recording into %s; choose another file with -o", output = "probed.tdft");
    if (output && plan.startup.output.pattern[0])
        return wrong_usage("give either -o or the option output=, not both");
    /* Before the output is emptied, so that a mistyped name costs no earlier trace. */
    char executable[PATH_MAX];
    if (!find_program(program.words[0], executable))
        refuse_program(program.words[0], errno);
    static char absolute_output[PATH_MAX];
    if (output && !prepare_output(output, absolute_output))
        return fail("cannot write %s: %s", output,
                    errno == EBUSY ? "a running process is writing it" : strerror(errno));
    output = output ? absolute_output : NULL;
    uint64_t token = announce_run(absolute_output);

    struct child_outcome outcome;
    if (!run_and_keep_code(program.words, executable, token, &outcome)) {
        int error = errno;
        if (output)
            unlink(output);
        refuse_program(program.words[0], error);
    }
    found_files recorders = {0};
    find_recorders_of_run(&recorders, token, &plan.startup);
    const struct found_file *own = note_death(&recorders, &outcome);
    if (output)
        complete_output(program.words[0], executable, token, &recorders, outcome.pid);
    const char *trace_path = own ? own->path : NULL;
    if (outcome.signal)
        report_death(program.words[0], outcome.signal,
                     output && access(output, R_OK) == 0 ? output : trace_path);
    found_files_free(&recorders);
    exit(outcome.exit_status);
}

const struct command run_command = {
    .name = "run",
    .operands = "[-x OPTIONS] [--probe LIST] [-o FILE] -- PROGRAM [ARG...]",
    .summary = "Record a program, and show its last events if it dies by a signal",
    .details = "The exit status is the program's own, or 128 plus the number of the signal.",
    .example = "tdftrace run --probe mem,file,cpu -o app.tdft -- ./app",
    .flags = {flags, definition_flags},
    .runs_a_program = true,
    .run = run,
};
