/*
 * Any trace as a .tdft file that describes itself. Arguments keep their bytes and their
 * encoding.
 */
#include "export/export.h"

#include "analysis/census.h"
#include "analysis/lives.h"
#include "analysis/repeats.h"
#include "base/calendar.h"
#include "export/code_names.h"

#include <errno.h>

enum {
    BUFFERED_LIMIT = 32 << 20,
    LONGEST_OPTIONS = 50000
};

struct pending_chunk {
    struct chunk_header chunk;
    struct sink records; /* null while empty */
    const struct thread_name *writer;
    int64_t origin_ns;
};

struct archive {
    struct segment_writer writer;
    const struct process *process;
    VECTOR(uint16_t) record_ids; /* by tracepoint */
    VECTOR(struct pending_chunk)
    chunks; /* two for each thread: its own, and the exception buffer */
    size_t buffered;
};

static void add_component(struct archive *archive, const struct component *component,
                          struct module_record stored)
{
    struct segment_writer *writer = &archive->writer;
    struct module_view view = component_view(component);
    segment_add_metadata(
        writer, &(struct record_draft){.id = RECORD_MODULE,
                                       .fixed = BYTES_OF(stored),
                                       .strings = {component->name, component->container}});
    if (component->active && stored.count == component->stored.count)
        segment_add_metadata(writer, &(struct record_draft){
                                         .id = RECORD_ACTIVE,
                                         .fixed = BYTES_OF(stored.first_id),
                                         .bytes = {(const char *)component->active, stored.count}});
    for (size_t id = 0; id < view.count; id++) {
        struct tracepoint_record fixed;
        struct record_draft draft =
            draft_tracepoint(&fixed, stored.first_id + id, &view.definitions[id]);
        if (view.definitions[id].groups)
            segment_add_metadata(writer, &draft);
    }
    for (size_t id = 0; id < component->tracepoints.count; id++) {
        if (component->tracepoints.items[id])
            *VECTOR_AT(archive->record_ids, component->tracepoints.items[id]->index) =
                (uint16_t)(stored.first_id + id);
    }
}

static bool add_components(struct archive *archive)
{
    uint32_t next_id = FIRST_TRACEPOINT_ID;
    for (size_t i = 0; i < archive->process->components.count; i++) {
        const struct component *component = archive->process->components.items[i];
        size_t count = component_view(component).count;
        count = component->tracepoints.count > count ? component->tracepoints.count : count;
        if (count > TRACEPOINT_LIMIT || next_id + count >= RECORD_ID_COUNT)
            return false;
        add_component(archive, component,
                      (struct module_record){next_id, (uint32_t)count,
                                             component->stored.overhead_limit,
                                             component->stored.flags});
        next_id += count ? (uint32_t)count : 1;
    }
    return true;
}

static void add_description(struct archive *archive)
{
    const struct process *process = archive->process;
    struct segment_writer *writer = &archive->writer;
    for (size_t i = 0; i < process->properties.count; i++)
        segment_add_metadata(
            writer, &(struct record_draft){.id = RECORD_PROPERTY,
                                           .strings = {process->properties.items[i].key,
                                                       process->properties.items[i].value}});
    struct status_record status = {.time_ns = process->summary.end_ns,
                                   .flags = (process->is_suspended ? STATUS_SUSPENDED : 0U) |
                                            (process->was_suspended ? STATUS_WAS_SUSPENDED : 0U)};
    segment_add_metadata(
        writer,
        &(struct record_draft){.id = RECORD_STATUS,
                               .fixed = BYTES_OF(status),
                               .bytes = slice_first(slice_of(process->options), LONGEST_OPTIONS),
                               .strings = {"", process->history}});
    struct boot_record boot = {shifted_ns(process->start_offset_ns, process->clock->base_ns)};
    segment_add_metadata(writer, &(struct record_draft){.id = RECORD_BOOT,
                                                        .fixed = BYTES_OF(boot),
                                                        .strings = {process->clock->boot}});
    for (size_t i = 0; i < process->code.mappings.count; i++) {
        const struct mapping *mapping = &process->code.mappings.items[i];
        segment_add_metadata(writer,
                             &(struct record_draft){.id = RECORD_MAPPING,
                                                    .fixed = BYTES_OF(mapping->stored),
                                                    .strings = {mapping->path, mapping->build_id}});
    }
}

static void add_stacks(struct archive *archive)
{
    for (uint32_t number = 0; number < archive->process->stacks.count; number++) {
        const struct stored_stack *stack = &archive->process->stacks.items[number];
        struct stack_record fixed = {.time_ns = stack->time_ns, .number = number};
        if (stack->words.data)
            segment_add_metadata(&archive->writer, &(struct record_draft){.id = RECORD_STACK,
                                                                          .fixed = BYTES_OF(fixed),
                                                                          .bytes = stack->words});
    }
}

static void add_ledgers(struct archive *archive)
{
    for (uint32_t number = 0; number < archive->process->ledgers.count; number++) {
        const struct ledger *ledger = &archive->process->ledgers.items[number];
        struct ledger_record fixed = {number, (uint16_t)ledger->kind, sizeof fixed,
                                      (uint32_t)ledger->size};
        if (ledger->kind != 0)
            segment_add_metadata(&archive->writer,
                                 &(struct record_draft){.id = RECORD_LEDGER,
                                                        .fixed = BYTES_OF(fixed),
                                                        .bytes = {ledger->body, ledger->size}});
    }
}

/* Last, since damage comes to light while the events are read. */
static void add_omissions(struct archive *archive, const struct filter *filter)
{
    uint32_t omissions = archive->process->omissions;
    if (filter_omits_events(filter))
        omissions |= OMITS_UNSELECTED;
    segment_add_metadata(&archive->writer, &(struct record_draft){.id = RECORD_OMISSIONS,
                                                                  .fixed = BYTES_OF(omissions)});
}

static void flush(struct archive *archive, struct pending_chunk *pending)
{
    if (!pending->records.begin)
        return;
    pending->chunk.sequence++;
    segment_add_block(&archive->writer, pending->chunk, sink_slice(&pending->records));
    archive->buffered -= sink_size(&pending->records);
    sink_free(&pending->records);
    pending->writer = NULL;
}

static void flush_all(struct archive *archive)
{
    for (size_t i = 0; i < archive->chunks.count; i++)
        flush(archive, &archive->chunks.items[i]);
}

static void begin_chunk(struct pending_chunk *pending, const struct event *event, uint32_t track,
                        struct clock_record clock)
{
    /* A track that does not start at 1 tells readers that history was overwritten. */
    bool lacks_old_events = event->is_reserved ? event_process(event)->lacks_old_reserved_events
                                               : event_thread(event)->lacks_old_events;
    pending->records = sink_growing();
    pending->origin_ns = clock.start_ns;
    pending->chunk = (struct chunk_header){
        .block.kind = event->is_reserved ? BLOCK_RESERVED_EVENTS : BLOCK_EVENTS,
        .sequence = pending->chunk.sequence ? pending->chunk.sequence : lacks_old_events,
        .thread = event_thread(event)->id,
        .clock = clock,
        .wall_offset_ns = elapsed_ns(clock.start_ns, event->time_ns),
        .track = track,
    };
    /* A longer name follows in a record. The header must not show it cut. */
    bool fits = slice_copy(pending->chunk.thread_name, sizeof pending->chunk.thread_name,
                           slice_of(event->writer->text));
    pending->writer = fits ? event->writer : NULL;
}

static void add_event(struct archive *archive, const struct event *event)
{
    /* The first pass can have missed a tracepoint, if a read failed then. It has said so. */
    if (event->tracepoint && *VECTOR_AT(archive->record_ids, event->tracepoint->index) == 0)
        return;
    size_t index = 2 * event_thread(event)->index + event->is_reserved;
    struct pending_chunk *pending = VECTOR_AT(archive->chunks, index);
    int64_t stored_ns = elapsed_ns(archive->process->clock->base_ns, event->steady_ns);
    struct clock_record clock = {stored_ns, UINT64_C(1) << 32};
    if (pending->chunk.wall_offset_ns != elapsed_ns(stored_ns, event->time_ns))
        flush(archive, pending);
    if (!pending->records.begin)
        begin_chunk(pending, event, (uint32_t)index + 1, clock);
    size_t before = sink_size(&pending->records);
    if (pending->writer != event->writer)
        put_record(&pending->records,
                   &(struct record_draft){.id = RECORD_THREAD,
                                          .fixed = BYTES_OF(pending->chunk.thread),
                                          .bytes = slice_of(event->writer->text)});
    pending->writer = event->writer;
    if ((uint64_t)elapsed_ns(pending->origin_ns, stored_ns) > UINT32_MAX) {
        put_record(&pending->records,
                   &(struct record_draft){.id = RECORD_CLOCK, .fixed = BYTES_OF(clock)});
        pending->origin_ns = stored_ns;
    }
    struct record_draft draft = {
        .id = event->tracepoint ? archive->record_ids.items[event->tracepoint->index] : RECORD_LOST,
        .ticks = (uint32_t)elapsed_ns(pending->origin_ns, stored_ns),
        .bytes = event->tracepoint ? event->payload : BYTES_OF(event->lost),
    };
    struct stacked_event stacked = {draft.id, event->stack_number};
    if (stacked.stack_number) {
        draft.id = RECORD_STACKED;
        draft.fixed = BYTES_OF(stacked);
    }
    put_record(&pending->records, &draft);
    archive->buffered += sink_size(&pending->records) - before;
    if (sink_size(&pending->records) >= block_target_of_track(pending->chunk.track))
        flush(archive, pending);
    if (archive->buffered > BUFFERED_LIMIT)
        flush_all(archive);
}

static void add_events(struct archive *archive, const struct export_job *job)
{
    /* A tail is of all processes together. */
    struct filter filter = *job->filter;
    filter.process = filter.has_tail ? NULL : archive->process;
    /* In one file, nothing could tell a repeat from a second event. */
    struct repeats repeats = {0};
    struct cursor *cursor = cursor_open(job->trace, &filter);
    for (const struct event *event;
         !archive->writer.output.error && (event = cursor_next(cursor));) {
        if (event_process(event) == archive->process && !is_repeat(&repeats, event))
            add_event(archive, event);
    }
    cursor_close(cursor);
    free(repeats.by_thread.items);
    flush_all(archive);
}

static bool archive_process(const struct export_job *job, const struct process *process)
{
    struct archive archive = {.process = process};
    struct segment_header header = process->summary;
    header.kind = SEGMENT_ARCHIVE;
    if (process->index + 1 < process->model->processes.count)
        header.flags |= SEGMENT_IS_FOLLOWED;
    /* Tracks are numbered afresh, so this must never be taken for a part of the original. */
    header.recording =
        (header.recording + 1) * 0x9e3779b97f4a7c15 + (uint64_t)clock_ns(CLOCK_REALTIME);
    segment_begin(&archive.writer, job->fd, &header);
    add_description(&archive);
    add_stacks(&archive);
    /* They speak of the whole run, and would contradict a selection from it. */
    if (!filter_omits_events(job->filter))
        add_ledgers(&archive);
    write_code_names(&archive.writer, job->trace, process);
    bool fits = add_components(&archive);
    /* Ahead of the events, so that a file that is cut short still describes them. */
    segment_flush_metadata(&archive.writer);
    if (fits)
        add_events(&archive, job);
    else
        log_say(&job->trace->log, process->path,
                "an archive has room for 65,504 tracepoints in a process, and 16,384 in a module");
    add_omissions(&archive, job->filter);
    free(archive.record_ids.items);
    free(archive.chunks.items);
    bool done = segment_end(&archive.writer);
    errno = fits ? errno : ECANCELED;
    return done && fits;
}

bool export_archive(const struct export_job *job)
{
    /* A first pass finds the components and tracepoints that occur. */
    struct census census = {0};
    census_take(&census, job->trace, NULL);
    census_free(&census);
    note_pids_of_jvms(job->trace);
    bool done = true;
    for (size_t i = 0; done && i < job->trace->model.processes.count; i++)
        done = archive_process(job, job->trace->model.processes.items[i]);
    return done;
}
