/*
 * Any trace as a .tdft file that describes itself. Arguments keep their bytes and their
 * encoding.
 */
#include "export/export.h"

#include "analysis/census.h"
#include "base/calendar.h"
#include "export/segment_writer.h"
#include "reader/source.h"

#include <errno.h>

enum {
    BUFFERED_LIMIT = 32 << 20,
    LONGEST_OPTIONS = 60000
};

struct lane {
    struct chunk_header chunk;
    struct sink records; /* null while empty */
    const struct thread_name *writer;
    int64_t origin_ns;
};

struct archive {
    struct segment_writer writer;
    const struct process *process;
    VECTOR(uint16_t) record_ids; /* by tracepoint */
    VECTOR(struct lane) lanes;   /* two for each thread: its own, and the exception buffer */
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
                                   .suspended = process->is_suspended};
    segment_add_metadata(
        writer,
        &(struct record_draft){.id = RECORD_STATUS,
                               .fixed = BYTES_OF(status),
                               .bytes = slice_first(slice_of(process->options), LONGEST_OPTIONS),
                               .strings = {""}});
    for (const struct symbol *symbol = process->symbols.items;
         symbol < process->symbols.items + process->symbols.count; symbol++) {
        struct symbol_record fixed = {symbol->address, symbol->since_ns};
        segment_add_metadata(
            writer,
            &(struct record_draft){.id = RECORD_SYMBOL,
                                   .fixed = BYTES_OF(fixed),
                                   .strings = {symbol->function, symbol->source, symbol->object}});
    }
}

static void flush_lane(struct archive *archive, struct lane *lane)
{
    if (!lane->records.begin)
        return;
    /* A track that does not start at 1 tells readers that history was overwritten. */
    lane->chunk.sequence +=
        lane->chunk.sequence == 0 && archive->process->has_overwritten_events ? 2 : 1;
    segment_add_block(&archive->writer, lane->chunk, sink_slice(&lane->records));
    archive->buffered -= sink_size(&lane->records);
    sink_free(&lane->records);
    lane->writer = NULL;
}

static void flush_lanes(struct archive *archive)
{
    for (size_t i = 0; i < archive->lanes.count; i++)
        flush_lane(archive, &archive->lanes.items[i]);
}

static void add_event(struct archive *archive, const struct event *event)
{
    size_t index = 2 * event_thread(event)->index + event->is_reserved;
    struct lane *lane = VECTOR_AT(archive->lanes, index);
    struct clock_record clock = {event->time_ns, UINT64_C(1) << 32};
    if (!lane->records.begin) {
        lane->records = sink_growing();
        lane->origin_ns = event->time_ns;
        lane->chunk = (struct chunk_header){.block.kind = event->is_reserved ? BLOCK_RESERVED_EVENTS
                                                                             : BLOCK_EVENTS,
                                            .sequence = lane->chunk.sequence,
                                            .thread = event_thread(event)->id,
                                            .clock = clock,
                                            .track = (uint32_t)index + 1};
        /* A longer name follows in a record. The header must not show it cut. */
        lane->writer = slice_copy(lane->chunk.thread_name, sizeof lane->chunk.thread_name,
                                  slice_of(event->writer->text))
                           ? event->writer
                           : NULL;
    }
    size_t before = sink_size(&lane->records);
    if (lane->writer != event->writer)
        put_record(&lane->records, &(struct record_draft){.id = RECORD_THREAD,
                                                          .fixed = BYTES_OF(lane->chunk.thread),
                                                          .bytes = slice_of(event->writer->text)});
    lane->writer = event->writer;
    if ((uint64_t)elapsed_ns(lane->origin_ns, event->time_ns) > UINT32_MAX) {
        put_record(&lane->records,
                   &(struct record_draft){.id = RECORD_CLOCK, .fixed = BYTES_OF(clock)});
        lane->origin_ns = event->time_ns;
    }
    put_record(&lane->records,
               &(struct record_draft){
                   .id = event->tracepoint ? archive->record_ids.items[event->tracepoint->index]
                                           : RECORD_LOST,
                   .ticks = (uint32_t)elapsed_ns(lane->origin_ns, event->time_ns),
                   .bytes = event->tracepoint ? event->payload : BYTES_OF(event->lost),
               });
    archive->buffered += sink_size(&lane->records) - before;
    if (sink_size(&lane->records) >= BLOCK_TARGET_SIZE)
        flush_lane(archive, lane);
    if (archive->buffered > BUFFERED_LIMIT)
        flush_lanes(archive);
}

static void add_events(struct archive *archive, const struct export_job *job)
{
    /* A tail is of all processes together. */
    struct filter filter = *job->filter;
    filter.process = filter.has_tail ? NULL : archive->process;
    struct cursor *cursor = cursor_open(job->trace, &filter);
    for (const struct event *event;
         !archive->writer.output.error && (event = cursor_next(cursor));) {
        if (event_process(event) == archive->process)
            add_event(archive, event);
    }
    cursor_close(cursor);
    flush_lanes(archive);
}

static bool archive_process(const struct export_job *job, const struct process *process)
{
    struct archive archive = {.process = process};
    struct segment_header header = process->summary;
    header.kind = SEGMENT_ARCHIVE;
    /* Tracks are numbered afresh, so this must never be taken for a part of the original. */
    header.recording =
        (header.recording + 1) * 0x9e3779b97f4a7c15 + (uint64_t)clock_ns(CLOCK_REALTIME);
    segment_begin(&archive.writer, job->fd, &header);
    add_description(&archive);
    bool fits = add_components(&archive);
    if (fits)
        add_events(&archive, job);
    else
        trace_say(
            job->trace, process->path,
            "an archive has room for 65,504 tracepoints in a process, and 16,384 in a module");
    free(archive.record_ids.items);
    free(archive.lanes.items);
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
    bool done = true;
    for (size_t i = 0; done && i < job->trace->processes.count; i++)
        done = archive_process(job, job->trace->processes.items[i]);
    return done;
}
