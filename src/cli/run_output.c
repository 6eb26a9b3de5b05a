#include "cli/run_output.h"

#include "cli/traces.h"
#include "layout/records.h"
#include "live/aftermath.h"
#include "live/fold.h"
#include "live/naming.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NAMED_AT_MOST = 5
};

struct tally {
    size_t shortfalls;
    size_t running;
};

/* Whether to name one more file that lacks events. */
static bool takes_shortfall(struct tally *tally)
{
    return tally->shortfalls++ < NAMED_AT_MOST;
}

/* A crash keeps its recorder too, for --last. */
static void remove_if_litter(const struct found_file *recorder)
{
    uint32_t ending = recorder->header.ending;
    if ((ending == ENDING_UNKNOWN || ending == ENDING_CLEAN) && recorder->is_in_default_folder)
        remove_found(recorder);
}

static void use_recorder(const struct found_file *recorder, struct found_file *stream,
                         struct tally *tally)
{
    if (!stream) {
        if (takes_shortfall(tally))
            say("the stream of process %u is missing; its last events are in %s",
                recorder->header.pid, recorder->path);
        return;
    }
    /* At a normal exit, a process ends its own stream if it still can. */
    bool was_cut = (stream->header.flags & SEGMENT_WAS_CUT) ||
                   (!stream_has_end(stream) && recorder->header.ending == ENDING_CLEAN);
    if (!stream_has_end(stream) && !fold_recorder(recorder, stream)) {
        say("cannot complete %s: %s; the last events are in %s", stream->path, strerror(errno),
            recorder->path);
        return;
    }
    if (was_cut && takes_shortfall(tally))
        say("%s could not be written all the time, and may be incomplete", stream->path);
    remove_if_litter(recorder);
}

static void finish_stream(const struct found_file *stream)
{
    if (!stream->is_in_use && stream->is_ours &&
        !append_code_names(stream->path, local_object_files()))
        say("cannot add function names to %s: %s", stream->path, strerror(errno));
}

static struct tally complete_streams(const struct run_output *output, found_files *streams)
{
    struct tally tally = {0};
    for (size_t i = 0; i < output->recorders->count; i++) {
        const struct found_file *recorder = &output->recorders->items[i];
        struct found_file *stream = find_recording(streams, recorder->header.recording);
        /* It may have ended only now, with its scribe still to come. */
        bool is_collected = output->collection.running_count > 0 && recorder->has_scribe &&
                            recorder->header.pid != (uint32_t)output->child->pid;
        if (recorder->is_in_use || is_collected || (stream && stream->is_in_use))
            continue;
        if (!stream && recorder->has_scribe && output->collection.refused_count > 0)
            remove_if_litter(recorder);
        else
            use_recorder(recorder, stream, &tally);
    }
    for (size_t i = 0; i < streams->count; i++) {
        const struct found_file *stream = &streams->items[i];
        tally.running += stream->is_in_use;
        if (!stream->is_in_use && !stream_has_end(stream) && takes_shortfall(&tally))
            say("%s is incomplete: it stops before its process did", stream->path);
    }
    note_death(streams, output->child);
    if (!join_streams(streams, output->path, output->child->pid))
        say("cannot join the program's streams in %s: %s", output->path, strerror(errno));
    for (size_t i = 0; i < streams->count; i++)
        finish_stream(&streams->items[i]);
    return tally;
}

static void say_what_lacks(const struct run_output *output, const struct tally *tally)
{
    const struct collection *collection = &output->collection;
    if (tally->shortfalls > NAMED_AT_MOST)
        say("%zu more streams are incomplete or missing", tally->shortfalls - NAMED_AT_MOST);
    if (collection->failure_count > 0)
        say("cannot write the stream of %u process%s: %s; events may be missing",
            collection->failure_count, collection->failure_count == 1 ? "" : "es",
            strerror(collection->first_error));
    if (collection->refused_count > 0)
        say("the children's traces reached their limit, and %u were not kept; -o keeps all",
            collection->refused_count);
    if (collection->was_cut_short)
        say("the collector was killed; events may be missing");
    size_t running =
        tally->running > collection->running_count ? tally->running : collection->running_count;
    if (running == 0)
        return;
    const char *subject = running == 1 ? "process is" : "processes are";
    if (getpid() == 1)
        say("%zu %s still running, and will be killed with the container; the last events may "
            "be missing from the files beside %s",
            running, subject, output->path);
    else
        say("%zu %s still running; recording goes on, in and beside %s", running, subject,
            output->path);
}

/* A process has a file for each exec. */
static size_t count_finished_beside(const found_files *streams, const char *path)
{
    struct name_table pids = {0};
    for (size_t i = 0; i < streams->count; i++) {
        const struct found_file *stream = &streams->items[i];
        if (!stream->is_in_use && stream_has_end(stream) && strcmp(stream->path, path) != 0)
            name_table_find(&pids, BYTES_OF(stream->header.pid));
    }
    size_t count = pids.all.count;
    name_table_free(&pids);
    return count;
}

bool complete_output(const struct run_output *output)
{
    found_files streams = {0};
    find_streams_of_run(&streams, output->token, output->path);
    struct tally tally = complete_streams(output, &streams);
    size_t others = count_finished_beside(&streams, output->path);
    if (others > 0)
        say("%zu other process%s recorded into files beside %s", others, others == 1 ? "" : "es",
            output->path);
    say_what_lacks(output, &tally);
    const struct collection *collection = &output->collection;
    struct stat status;
    if (collection->running_count == 0 && lstat(output->path, &status) == 0 && status.st_size == 0)
        unlink(output->path);
    bool has_streams = streams.count > 0;
    found_files_free(&streams);
    return has_streams || tally.shortfalls > 0 || collection->failure_count > 0 ||
           collection->running_count > 0 || collection->was_cut_short;
}
