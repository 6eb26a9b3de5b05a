#include "intake/gathering.h"

#include "intake/cores.h"
#include "intake/decompression.h"
#include "intake/late_log.h"
#include "intake/members.h"
#include "intake/zip_layout.h"
#include "reader/opening.h"

#include <sys/stat.h>

enum {
    LOSS_REPORT_LIMIT = 20,
    CHECKED_SIZE = 1 << 20,
};

/* Where a stream came from. */
struct origin {
    const char *name;
    unsigned layers;
};

struct archive_visit {
    struct gathering *gathering;
    struct origin origin;
    size_t encrypted_count;
    char *first_encrypted;
};

void tell_loss(struct gathering *gathering, const char *name, const char *reason)
{
    gathering->trace->has_lost_files = true;
    if (++gathering->losses <= LOSS_REPORT_LIMIT)
        log_say(&gathering->trace->log, name, "%s%s", reason,
                gathering->losses == LOSS_REPORT_LIMIT ? " (further faults are not listed)" : "");
}

bool count_member(struct gathering *gathering, const char *name)
{
    if (++gathering->members == MEMBER_LIMIT + 1)
        tell_loss(gathering, name,
                  "over 1,000,000 files have been looked at, and the rest are not; name fewer");
    return gathering->members <= MEMBER_LIMIT;
}

void put_member_path(struct sink *name, struct slice path)
{
    while (path.size > 0) {
        struct slice part = slice_take_until(&path, '/');
        if (part.size == 0 || slice_is(part, "."))
            continue;
        sink_char(name, '/');
        sink_put(name, part);
    }
}

static bool is_within(const char *name, const char *folder)
{
    size_t size = strlen(folder);
    return strncmp(name, folder, size) == 0 && (name[size] == '\0' || name[size] == '/');
}

static bool is_selected(const struct gathering *gathering, const char *name)
{
    return !gathering->selection || is_within(name, gathering->selection);
}

static bool bears_on_selection(const struct gathering *gathering, const char *name)
{
    return is_selected(gathering, name) || is_within(gathering->selection, name);
}

static void tell_fault(struct gathering *gathering, const char *name, enum fault fault,
                       const char *reason)
{
    bool ends_all_layers = fault == FAULT_CUT || !may_expand(&gathering->allowance);
    if (fault == FAULT_NONE || !bears_on_selection(gathering, name) ||
        (ends_all_layers && gathering->has_told_end))
        return;
    gathering->has_told_end |= ends_all_layers;
    char text[256];
    snprintf(text, sizeof text, "%s: %s", fault == FAULT_REFUSED ? "not read" : "damaged", reason);
    tell_loss(gathering, name, text);
}

static void keep(struct gathering *gathering, enum file_kind kind, struct input *input)
{
    struct gathered_file file = {input, kind, gathering->files.count};
    VECTOR_APPEND(gathering->files, file);
}

static bool is_named_like_a_dump(const char *name)
{
    static const char *const endings[] = {".trc", ".txt", ".gz", ".xz", ".zst"};
    struct slice rest = slice_of(basename(name));
    if (!slice_take_prefix(&rest, "Snap.") && !slice_take_prefix(&rest, "javacore."))
        return false;
    bool has_ending = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        has_ending |= slice_ends_with(rest, endings[i]);
    return has_ending && slice_take_digits(&rest).size == strlen("YYYYMMDD");
}

static void pass_over(struct gathering *gathering, struct origin origin, enum file_kind kind,
                      struct stream *stream)
{
    bool is_wanted = is_selected(gathering, origin.name);
    /* Damage may be why it was not recognised, and only the checksum at its end tells. */
    if (is_wanted && kind == FILE_OTHER && stream->is_expanded)
        stream_seek(stream, CHECKED_SIZE);
    if (stream->is_expanded)
        gathering->allowance.sampled += stream->buffer_offset + stream->end;
    if (!is_wanted || stream->fault != FAULT_NONE)
        return;
    if ((kind == FILE_EMPTY || kind == FILE_OTHER) && is_named_like_a_dump(origin.name))
        tell_loss(gathering, origin.name,
                  kind == FILE_EMPTY ? "the file is empty"
                                     : "damaged: it does not start as a Snap or javacore does");
    else
        gathering->passed_over.counts[kind]++;
}

static void gather_core(struct gathering *gathering, struct origin origin, struct stream *stream)
{
    const char *named = gathering->selection ? gathering->selection : gathering->operand;
    struct core_yield yield =
        search_core(gathering->holding, origin.name, strcmp(origin.name, named) == 0, stream);
    for (size_t i = 0; i < yield.traces.count; i++)
        keep(gathering, FILE_CORE_TRACE, yield.traces.items[i]);
    const char *message = sink_string(&yield.message);
    if (*message && yield.has_loss)
        tell_loss(gathering, origin.name, message);
    else if (*message && ++gathering->notes <= LOSS_REPORT_LIMIT)
        log_say(&gathering->trace->log, origin.name, "%s", message);
    if (!yield.was_searched)
        pass_over(gathering, origin, FILE_CORE, stream);
    else if (yield.traces.count == 0)
        gathering->passed_over.counts[FILE_CORE]++;
    core_yield_free(&yield);
}

static void gather_stream(struct gathering *gathering, struct origin origin, struct stream *stream);

static bool visit_member(void *context, struct member *member)
{
    struct archive_visit *visit = context;
    struct gathering *gathering = visit->gathering;
    if (!count_member(gathering, visit->origin.name))
        return false;
    gathering->has_told_end = false;
    struct sink name = sink_growing();
    sink_text(&name, visit->origin.name);
    put_member_path(&name, slice_of(member->path));
    struct origin origin = {sink_string(&name), visit->origin.layers + 1};
    if (member->is_file && !member->is_encrypted)
        gather_stream(gathering, origin, &member->content);
    else if (member->is_file && bears_on_selection(gathering, origin.name) &&
             visit->encrypted_count++ == 0)
        visit->first_encrypted = duplicate(slice_of(member->path));
    sink_free(&name);
    return true;
}

static void gather_archive(struct gathering *gathering, struct origin origin, struct stream *stream)
{
    gathering->has_met_archive = true;
    struct archive_visit visit = {gathering, origin, .encrypted_count = 0};
    struct archive_fault fault = visit_members(stream, visit_member, &visit);
    tell_fault(gathering, origin.name, fault.kind, fault.reason);
    if (visit.encrypted_count == 0)
        return;
    struct sink text = sink_growing();
    sink_printf(&text, "not read: %s", visit.first_encrypted);
    if (visit.encrypted_count > 1)
        sink_printf(&text, " and %zu more are", visit.encrypted_count - 1);
    sink_printf(&text, "%s encrypted; unpack the archive with its password",
                visit.encrypted_count > 1 ? "" : " is");
    tell_loss(gathering, origin.name, sink_string(&text));
    sink_free(&text);
    free(visit.first_encrypted);
}

/* NOLINTNEXTLINE(misc-no-recursion): LAYER_LIMIT bounds the depth */
static void gather_content(struct gathering *gathering, struct origin origin, enum file_kind kind,
                           struct stream *stream)
{
    if (kind == FILE_DEFINITIONS || (is_readable(kind) && is_selected(gathering, origin.name))) {
        struct input *input = hold_stream(gathering->holding, origin.name, stream);
        if (input)
            keep(gathering, kind, input);
    } else if (kind == FILE_CORE && is_selected(gathering, origin.name)) {
        gather_core(gathering, origin, stream);
    } else if (kind != FILE_ARCHIVE && kind != FILE_COMPRESSED) {
        pass_over(gathering, origin, kind, stream);
    } else if (origin.layers == LAYER_LIMIT) {
        stream_fail(stream, FAULT_REFUSED, "it is packed in over 16 layers; unpack it first");
    } else if (kind == FILE_ARCHIVE) {
        gather_archive(gathering, origin, stream);
    } else {
        struct stream plain = decompression_open(stream);
        gather_stream(gathering, (struct origin){origin.name, origin.layers + 1}, &plain);
        decompression_close(&plain);
    }
}

static enum file_kind kind_of_stream(const char *name, struct stream *stream)
{
    return kind_of_file(name, slice_first(stream_peek(stream, START_SIZE), START_SIZE));
}

/* For a stream that cannot go back. Returns whether it holds one. */
static bool gather_late_log(struct gathering *gathering, const char *name, struct stream *stream)
{
    struct late_log log = {.stream = stream};
    if (!is_selected(gathering, name) || !find_late_log(&log))
        return false;
    struct stream rest = late_log_stream(&log);
    struct input *input = hold_stream(gathering->holding, name, &rest);
    if (input)
        keep(gathering, FILE_GC_LOG, input);
    if (rest.fault != FAULT_NONE)
        stream_fail(stream, rest.fault, rest.reason);
    stream_close(&rest);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise */
static void gather_stream(struct gathering *gathering, struct origin origin, struct stream *stream)
{
    size_t first = gathering->files.count;
    enum file_kind kind = kind_of_stream(origin.name, stream);
    /* Its first member's header may be what is garbled. */
    if (kind == FILE_OTHER && zip_has_directory(stream))
        kind = FILE_ARCHIVE;
    if (kind == FILE_OTHER && !stream->file && gather_late_log(gathering, origin.name, stream))
        kind = FILE_GC_LOG;
    else
        gather_content(gathering, origin, kind, stream);
    tell_fault(gathering, origin.name, stream->fault, stream->reason);
    bool spoils_all =
        is_readable(kind) ? stream->fault != FAULT_NONE : stream->fault == FAULT_GARBLED;
    for (size_t i = first; spoils_all && i < gathering->files.count; i++)
        gathering->files.items[i].input->is_damaged = true;
}

/* A readable file stays where it is. */
static void gather_input(struct gathering *gathering, struct input *input)
{
    struct stream stream = file_stream(input, &gathering->allowance);
    enum file_kind kind = kind_of_stream(input->name, &stream);
    if (kind == FILE_OTHER && find_late_log(&(struct late_log){.stream = &stream}))
        kind = FILE_GC_LOG;
    stream_seek(&stream, 0);
    if (is_readable(kind) && is_selected(gathering, input->name)) {
        keep(gathering, kind, input);
    } else {
        gather_stream(gathering, (struct origin){input->name, 0}, &stream);
        input_close(input);
    }
    stream_close(&stream);
}

/* A plain trace from a pipe may be larger than memory, so it goes to a temporary file. */
static bool gather_pipe(struct gathering *gathering, const char *name, int fd)
{
    struct stream stream = pipe_stream(&fd, &gathering->allowance);
    bool is_trace = kind_of_stream(name, &stream) == FILE_TRACE;
    struct input *input = is_trace ? spool_pipe(name, stream_peek(&stream, 1), fd) : NULL;
    if (input)
        keep(gathering, FILE_TRACE, input);
    else if (!is_trace)
        gather_stream(gathering, (struct origin){name, 0}, &stream);
    stream_close(&stream);
    return input || !is_trace;
}

bool gather_file(struct gathering *gathering, const char *name, bool name_is_path, int fd)
{
    struct trace *trace = gathering->trace;
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    gathering->has_told_end = false;
    if (!S_ISREG(status.st_mode))
        return gather_pipe(gathering, name, fd);
    struct input *input = open_input(name_is_path ? &trace->open_files : NULL, name, fd, NULL);
    if (!input)
        return false;
    size_t count = gathering->files.count;
    size_t losses = gathering->losses;
    gather_input(gathering, input);
    if (gathering->files.count > count || gathering->losses > losses)
        trace_note_source(trace, &status);
    return true;
}
