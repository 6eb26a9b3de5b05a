#include "base/calendar.h"
#include "cli/option_errors.h"
#include "cli/probing.h"
#include "cli/run_functions.h"
#include "cli/run_limits.h"
#include "cli/run_output.h"
#include "cli/run_verdict.h"
#include "cli/traces.h"
#include "live/aftermath.h"
#include "live/fold.h"
#include "live/keeper.h"
#include "options/methods.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    MOST_CHILD_VERDICTS = 3,
    NOT_EXECUTABLE = 126,
    NOT_FOUND = 127
};

static struct {
    word_list options;
    word_list probes;
    const char *output;
} given;

static const struct flag flags[] = {
    {"options", 'x', "OPTIONS", "what to record, in the -Xtrace language; repeatable",
     .values = &given.options},
    {"probe", 'p', "LIST", "also record crash, wait, mem, vmem, file, dl, signal, cpu, jvm or all",
     .values = &given.probes},
    {"output", 'o', "FILE", "stream every event to FILE; child processes get files beside it",
     .value = &given.output},
    {0},
};

struct run {
    const char *program;
    char executable[PATH_MAX];
    char output[PATH_MAX]; /* absolute; empty if nothing is streamed */
    bool has_probes;
    bool traces_functions;
    uint64_t token;
    struct start_plan plan;
    struct child child;
    struct collector collector;
};

static void report_death(const struct run *run, const struct found_file *trace)
{
    say("%s died by signal %d (%s)%s", run->program, run->child.signal,
        strsignal(run->child.signal), trace ? "" : ", and left no trace");
    if (!trace)
        return;
    if (!show_verdict(trace))
        show_last_events(trace);
    say("the trace is in %s", trace->path);
}

/* A shell or a supervisor hides the signal behind an exit status, and a handler can too. */
static void report_other_deaths(const struct run *run, const found_files *streams)
{
    size_t count = 0;
    for (size_t i = 0; i < streams->count; i++) {
        const struct found_file *stream = &streams->items[i];
        uint32_t ending = stream->header.ending;
        bool is_reported = run->child.signal && strcmp(stream->path, run->output) == 0;
        if (is_reported || !ending_is_death(ending) || count++ >= MOST_CHILD_VERDICTS)
            continue;
        say("process %u died; its trace is in %s", stream->header.pid, stream->path);
        show_verdict(stream);
    }
    if (count > MOST_CHILD_VERDICTS)
        say("%zu more processes died", count - MOST_CHILD_VERDICTS);
    if (run->child.signal != SIGKILL && child_oom_kills(&run->child) > 0)
        say("meanwhile the kernel killed a process %s for want of memory; dmesg names it",
            run->child.memory_at_end.is_of_machine ? "on this machine" : "in this cgroup");
}

static void report_deaths(const struct run *run, const struct found_file *recorder)
{
    found_files streams = {0};
    if (run->output[0])
        find_streams_of_run(&streams, run->token, run->output);
    report_other_deaths(run, &streams);
    /* The recorder is better than a stream that lacks the end. */
    const struct found_file *trace = recorder;
    for (size_t i = 0; i < streams.count; i++) {
        const struct found_file *stream = &streams.items[i];
        if (strcmp(stream->path, run->output) == 0 && (!recorder || stream_has_end(stream)))
            trace = stream;
    }
    if (run->child.signal) {
        report_death(run, trace);
        show_faults_of_children(&streams, run->output);
    } else if (run->has_probes && run->child.exit_status != 0 && trace &&
               !ending_is_death(trace->header.ending)) {
        /* A handler may have answered Ctrl-C on a hang by exiting. */
        show_verdict_if_fault(trace);
    }
    found_files_free(&streams);
}

static uint64_t announce_run(const char *absolute_output)
{
    uint64_t token = (uint64_t)clock_ns(CLOCK_REALTIME);
    (void)!getrandom(&token, sizeof token, GRND_NONBLOCK);
    struct sink value = sink_growing();
    sink_printf(&value, "%ju:%s", (uintmax_t)token, absolute_output);
    setenv("TDFTRACE_RUN", sink_string(&value), 1);
    sink_free(&value);
    /* We may be inside another run. */
    unsetenv(COLLECTOR_VARIABLE);
    return token;
}

/* The flags add to what TDFTRACE already says. */
static const char *all_options(void)
{
    word_list parts = {0};
    if (slice_of(getenv("TDFTRACE")).size > 0)
        *VECTOR_PUSH(parts) = getenv("TDFTRACE");
    for (size_t i = 0; i < given.options.count; i++)
        *VECTOR_PUSH(parts) = given.options.items[i];
    const char *joined = join_words(&parts, " -Xtrace:");
    free(parts.items);
    return joined ? joined : "";
}

static void say_if_not_instrumented(const struct run *run)
{
    if (!run_lacks_instrumented_code(run->token, run->output))
        return;
    const char *obstacle = obstacle_to_probing(run->executable);
    if (obstacle)
        say("no function was traced: %s %s; link it with libtdftrace, and compile with "
            "-finstrument-functions",
            run->program, obstacle);
    else
        say("no function was traced: " NO_INSTRUMENTED_CODE_ADVICE);
}

static void say_what_was_unseen(struct run *run, bool has_tried)
{
    if (run->traces_functions)
        say_if_not_instrumented(run);
    if (run->traces_functions && !run->has_probes)
        return;
    if (probes_only_jvms()) {
        const char *foreign = foreign_c_library(run->executable);
        if (!has_tried)
            say("nothing was recorded: %s %s", run->program,
                foreign ? foreign : "started no OpenJ9 JVM with its trace engine on");
        return;
    }
    const char *obstacle = run->has_probes ? obstacle_to_probing(run->executable)
                                           : "has no tracepoints; try --probe all, or -x methods=* "
                                             "if it was built with -finstrument-functions";
    if (!has_tried) {
        /* No runtime has started, to say that an option does not apply. */
        plan_start(&run->plan, getenv("TDFTRACE"), true);
        say("nothing was recorded: %s %s", run->program,
            obstacle ? obstacle : "did not load the probes, or could not record");
        return;
    }
    if (run->has_probes && obstacle)
        say("%s itself was not probed: it %s", run->program, obstacle);
    warn_of_own_allocator(run->program, run->executable);
}

static _Noreturn void refuse_program(const char *program, int error)
{
    say("cannot run %s: %s", program, strerror(error));
    exit(error == ENOENT ? NOT_FOUND : NOT_EXECUTABLE);
}

static enum status choose_options(struct run *run)
{
    const char *chosen = all_options();
    if (plan_start(&run->plan, chosen, false) != STATUS_DONE)
        return STATUS_USAGE;
    setenv("TDFTRACE", chosen, 1);
    run->has_probes = given.probes.count > 0;
    enum status status =
        run->has_probes ? choose_probes(join_words(&given.probes, ",")) : STATUS_DONE;
    /* In a JVM, methods=* is about Java. */
    run->traces_functions = run->plan.change.chooses_functions && !probes_only_jvms();
    return status;
}

static const char *why_unwritable(int error)
{
    if (error == EBUSY)
        return "a running process is writing it";
    return error == EPERM ? "it belongs to another user" : strerror(error);
}

/* The files of the earlier run's children go too, or they would pass for this run's. */
static enum status replace_output(struct run *run, const char *output)
{
    found_files children = {0};
    find_children_of_output(&children, output);
    enum status status = prepare_output(output, run->output)
                             ? STATUS_DONE
                             : fail("cannot write %s: %s", output, why_unwritable(errno));
    for (size_t i = 0; status == STATUS_DONE && i < children.count; i++) {
        const struct found_file *child = &children.items[i];
        if (!remove_found(child) && errno != ENOENT)
            say("%s is from an earlier run, and stays: %s", child->path, why_unwritable(errno));
    }
    found_files_free(&children);
    return status;
}

static enum status choose_files(struct run *run)
{
    const struct startup *startup = &run->plan.startup;
    bool names_a_file = startup->output.pattern[0] || startup->ring.pattern[0];
    uint64_t ring_size = choose_ring_size(startup, run->has_probes || run->traces_functions);
    bool has_default_output =
        (run->has_probes || (run->traces_functions && !names_a_file)) && !given.output;
    const char *output = has_default_output ? default_output() : given.output;
    if (has_default_output && !output)
        return fail("neither this folder nor a default one can be written; name a file with -o, "
                    "or a folder with TDFTRACE_DIR");
    /* A stream of exceptions needs a drain, which a ring that wraps does not have. */
    bool defers = has_default_output && !run->plan.startup.exception_output.pattern[0];
    announce_deferral(defers);
    if (defers)
        say("recording into %s, which keeps the newest %g MiB; -o FILE keeps all", output,
            (double)ring_size / (1 << 20));
    else if (has_default_output)
        say("recording into %s; choose another file with -o", output);
    if (output && run->plan.startup.output.pattern[0])
        return wrong_usage("give either -o or the option output=, not both");
    /* Before the output is emptied, so that a mistyped name costs no earlier trace. */
    if (!find_program(run->program, run->executable))
        refuse_program(run->program, errno);
    if (arrange_libraries(run->executable, run->traces_functions) != STATUS_DONE)
        return STATUS_FAILED;
    return output ? replace_output(run, output) : STATUS_DONE;
}

/* The files stay open, so that they give names even if the program deletes or replaces them. */
static bool run_and_keep_code(struct run *run)
{
    struct object_files *files = local_object_files();
    hold_file(&files->held, open(run->executable, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct keeper keeper;
    keeper_start(&keeper, files, run->token, run->has_probes);
    bool has_started = child_start(&run->child);
    int error = errno;
    if (has_started) {
        collecting_note_program(&run->collector, run->child.pid);
        child_await(&run->child);
    }
    keeper_stop(&keeper);
    errno = error;
    return has_started;
}

static void tidy_up(struct run *run, struct collection collection)
{
    found_files recorders = {0};
    find_recorders_of_run(&recorders, run->token, &run->plan.startup);
    const struct found_file *own = note_death(&recorders, &run->child);
    struct run_output output = {run->output, run->token, &run->child, &recorders, collection};
    if (run->output[0])
        say_what_was_unseen(run, complete_output(&output));
    report_deaths(run, own);
    found_files_free(&recorders);
}

static enum status run_program(struct operands program)
{
    if (program.count == 0)
        return wrong_usage("name a program to run, after --");
    /* Too large for the stack of a program that is run with a small one. */
    static struct run run;
    run.program = program.words[0];
    child_prepare(&run.child, program.words);
    enum status status = choose_options(&run);
    if (status == STATUS_DONE)
        status = choose_files(&run);
    if (status != STATUS_DONE)
        return status;
    run.token = announce_run(run.output);
    if (run.output[0])
        collecting_start(&run.collector, run.output);
    bool has_run = run_and_keep_code(&run);
    int error = errno;
    struct collection collection = collecting_end(&run.collector);
    if (!has_run) {
        unlink(run.output);
        refuse_program(run.program, error);
    }
    tidy_up(&run, collection);
    child_pass_on_end(&run.child);
}

const struct command run_command = {
    .name = "run",
    .operands = "[-x OPTIONS] [--probe LIST] [-o FILE] -- PROGRAM [ARG...]",
    .summary = "Record a program, and say why it died if it does",
    .details = "With --probe or methods= and no -o, the newest 64 MiB of each process go to "
               "probed.tdft and beside it.\n"
               "The exit status is the program's own, or 128 plus the number of the signal.",
    .example = "tdftrace run --probe all -- ./app",
    .flags = {flags, definition_flags},
    .runs_a_program = true,
    .run = run_program,
};
