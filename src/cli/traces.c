#include "cli/traces.h"

#include "analysis/repeats.h"
#include "base/calendar.h"
#include "base/other_root.h"
#include "defs/known/known.h"
#include "intake/intake.h"
#include "live/containers.h"
#include "reader/warnings.h"
#include "symbols/object_files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static struct {
    word_list definitions;
    bool wants_last;
} given;

#define DEFS_FLAG                                                                                  \
    {                                                                                              \
        "defs", 'd', "PATH", "definitions: a .dat, a .tdf, or a folder of them; repeatable",       \
            .values = &given.definitions                                                           \
    }

const struct flag definition_flags[] = {DEFS_FLAG, {0}};
const struct flag trace_flags[] = {
    DEFS_FLAG,
    {"last", 0, NULL, "read the newest file that a dead process left", .is_set = &given.wants_last},
    {0},
};

/*
 * With a date in the future, another user's or a container's file would stay the newest for ever.
 */
static bool may_be_last(const struct found_file *file)
{
    bool is_trusted = file->is_ours && root_prefix_size(file->path) == 0;
    return file->is_in_default_folder && !file->is_in_use &&
           (is_trusted || file->header.end_ns <= clock_ns(CLOCK_REALTIME));
}

/* A process that gave up its rights cannot remove its file, but its end is of little interest. */
static bool is_better_last(const struct found_file *file, const struct found_file *best)
{
    bool is_clean = file->header.ending == ENDING_CLEAN;
    if (is_clean != (best->header.ending == ENDING_CLEAN))
        return !is_clean;
    return file->header.end_ns > best->header.end_ns;
}

static const struct found_file *choose_last(const found_files *files)
{
    const struct found_file *newest = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const struct found_file *file = &files->items[i];
        if (may_be_last(file) && (!newest || is_better_last(file, newest)))
            newest = file;
    }
    return newest;
}

static enum status add_last(struct trace *trace)
{
    struct survey survey;
    survey_take(&survey);
    const struct found_file *newest = choose_last(&survey.files);
    if (!newest)
        say("no process has left a recorder file; one that exits normally removes its own, "
            "and tdftrace ps lists those that still run");
    else if (root_prefix_size(newest->path) > 0)
        say("reading %s, which is in a container", newest->path);
    else if (!newest->is_ours)
        say("reading %s, which belongs to user %u", newest->path, newest->owner);
    if (why_survey_is_partial(&survey))
        say("%s", why_survey_is_partial(&survey));
    for (size_t i = 0; newest && i < survey.containers.count; i++) {
        if (container_has(&survey.containers.items[i], newest))
            object_files_add_root(local_object_files(), survey.containers.items[i].root);
    }
    bool is_added = newest && trace_add_found(trace, newest);
    survey_free(&survey);
    return is_added ? STATUS_DONE : STATUS_FAILED;
}

struct object_files *local_object_files(void)
{
    static struct object_files files;
    if (!files.namer.name)
        object_files_init(&files);
    return &files;
}

enum status open_definitions(struct trace *trace)
{
    *trace = (struct trace){.log.stream = stderr, .model.namer = &local_object_files()->namer};
    for (size_t i = 0; i < given.definitions.count; i++) {
        if (!trace_add_definitions(trace, given.definitions.items[i]))
            return STATUS_FAILED;
    }
    return STATUS_DONE;
}

/* Such are the paths that `ps` shows for a container's files. */
static void add_roots_of(struct operands paths)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (root_prefix_size(paths.words[i]) > 0)
            object_files_add_root(local_object_files(), paths.words[i]);
    }
}

static enum status take(struct trace *trace, struct operands paths, struct manifest *manifest)
{
    if (paths.count == 0 && !given.wants_last)
        return wrong_usage("name a trace file, or use --last");
    if (given.wants_last && add_last(trace) != STATUS_DONE)
        return STATUS_FAILED;
    add_roots_of(paths);
    say_if_children_are_left_out(paths);
    add_rings_of_deferred_streams(trace, paths);
    if (!take_paths(trace, paths.words, paths.count, manifest))
        return STATUS_FAILED;
    progress_start(&trace->log);
    return STATUS_DONE;
}

enum status open_files(struct trace *trace, struct operands paths, struct manifest *manifest)
{
    *manifest = (struct manifest){0};
    enum status status = open_definitions(trace);
    return status == STATUS_DONE ? take(trace, paths, manifest) : status;
}

enum status open_evidence(struct trace *trace, struct operands paths)
{
    struct manifest manifest = {0};
    enum status status = open_definitions(trace);
    add_known_modules(&trace->model.known);
    if (status == STATUS_DONE)
        status = take(trace, paths, &manifest);
    manifest_free(&manifest);
    return status;
}

static bool are_headers_alone(const struct model *model)
{
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        bool may_have_events = process->jvm_file_count == 0;
        for (size_t j = 0; j < process->jvm_file_count; j++)
            may_have_events |= process->jvm_files[j].has_events;
        if (may_have_events || process->omissions & OMITS_DAMAGED_PARTS)
            return false;
    }
    return true;
}

static enum status refuse_without_trace(const struct manifest *manifest)
{
    struct file_tally tally = {0};
    for (size_t i = 0; i < manifest->files.count; i++)
        tally.counts[manifest->files.items[i].kind] += !manifest->files.items[i].is_damaged;
    struct sink found = sink_growing();
    put_tally(&found, &tally);
    enum status status = fail("no trace could be read, so there are no events%s%s%s",
                              sink_size(&found) > 0 ? "; found " : "", sink_string(&found),
                              sink_size(&found) > 0 ? ", which 'tdftrace report' reads" : "");
    sink_free(&found);
    return status;
}

enum status open_traces(struct trace *trace, struct operands paths)
{
    struct manifest manifest;
    enum status status = open_files(trace, paths, &manifest);
    if (status == STATUS_DONE && trace->model.processes.count == 0)
        status = refuse_without_trace(&manifest);
    else if (status == STATUS_DONE && are_headers_alone(&trace->model))
        log_say(&trace->log, trace->model.processes.items[0]->path,
                "there are no events, only a header; 'tdftrace info' shows it");
    manifest_free(&manifest);
    return status;
}

void warn_about_repeats(struct trace *trace, const struct filter *filter)
{
    const char *path = find_file_with_repeats(trace, filter);
    if (path)
        log_say(&trace->log, path,
                "warning: it overlaps another file of the same JVM, and the events that they "
                "share count once for each; name one file, or merge them first with "
                "'tdftrace export --to tdft'");
}

void hide_progress_if_listing_on_terminal(struct trace *trace)
{
    if (isatty(STDOUT_FILENO))
        progress_stop(&trace->log);
}

enum status close_traces(struct trace *trace, enum status status)
{
    warn_about_definitions(trace);
    warn_about_names(trace);
    if (status == STATUS_DONE && (trace->log.damage_count > 0 || trace->has_lost_files))
        status = STATUS_DAMAGED;
    trace_close(trace);
    return status;
}
