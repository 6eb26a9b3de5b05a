#include "runtime/streaming/output.h"

#include "runtime/basics/warn.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"

#include <errno.h>

static void give_up(struct output *output, const char *reason)
{
    if (output->is_working)
        warn("cannot write ", output->file.path, ": ", reason ? reason : error_text(errno),
             "; going on as a flight recorder", NULL);
    output->error = reason ? EFBIG : errno;
    output->is_working = false;
    output->owes_cut_flag = !output_file_flag_cut(&output->file);
}

static uint64_t room_in_segment(const struct output *output)
{
    const struct output_file *file = &output->file;
    return file->header.length < file->segment_limit ? file->segment_limit - file->header.length
                                                     : 0;
}

void output_commit(struct output *output)
{
    struct slice bytes = batch_finish(&output->batch, room_in_segment(output));
    if (output->is_working && bytes.size > 0 && !output_file_append(&output->file, bytes))
        give_up(output, NULL);
}

static size_t block_target(const struct output *output, const struct chunk_header *chunk)
{
    size_t wanted = block_target_of_track(chunk->track);
    return output->file.segment_limit / 16 < wanted ? output->file.segment_limit / 16 : wanted;
}

/* False, with nothing taken, if the block would not fit the segment. */
static bool add_block(struct output *output, struct chunk_header *chunk, struct slice *records)
{
    if (batch_is_full(&output->batch))
        output_commit(output);
    struct chunk_header moved_on = *chunk;
    moved_on.recording = (uint32_t)output->file.header.recording;
    struct slice rest = *records;
    size_t size = block_pack(&output->batch.tables, &moved_on, &rest,
                             chunk->block.kind == BLOCK_METADATA ? BLOCK_TARGET_SIZE
                                                                 : block_target(output, chunk),
                             batch_next_block(&output->batch));
    if (output->batch.size + size > room_in_segment(output))
        return false;
    batch_keep_block(&output->batch);
    *chunk = moved_on;
    *records = rest;
    return true;
}

static bool add_metadata(struct output *output, struct slice records)
{
    struct chunk_header chunk = {.block.kind = BLOCK_METADATA};
    while (records.size > 0) {
        if (!add_block(output, &chunk, &records))
            return false;
    }
    return true;
}

/* Gathers records from here and there into few blocks. A null `record` is the last. */
static bool gather(struct output *output, struct sink *gathered, const struct record *record)
{
    if (record) {
        /* Without the ring's checksum, which would not pack. */
        struct record_header header = {record->header.id, record->header.size, 0};
        sink_put(gathered, BYTES_OF(header));
        sink_put(gathered, record->payload);
    }
    if (record && sink_size(gathered) < BLOCK_TARGET_SIZE)
        return true;
    struct slice records = sink_slice(gathered);
    sink_rewind(gathered, 0);
    return add_metadata(output, records);
}

/* Ledgers change, so they wait for the end. */
static bool is_streamed_now(struct output *output, const struct record *record)
{
    switch (record->header.id) {
    case RECORD_TRACEPOINT:
        return !output->is_sparse;
    case RECORD_STACK:
        output->stack_bytes += record->header.size;
        return output->stack_bytes <= output->file.segment_limit / 4;
    default:
        return record->header.id != RECORD_LEDGER;
    }
}

static bool add_new_metadata(struct output *output)
{
    struct sink gathered = sink_over(output->scratch, sizeof output->scratch);
    output->is_sparse |= metadata_size() > output->file.segment_limit / 4;
    bool fits = true;
    for (;; output->metadata_chunks++, output->metadata_offset = 0) {
        /* Looking ahead first means that this chunk is complete if we move on from it. */
        bool is_last = !metadata_records(output->metadata_chunks + 1).data;
        struct slice all = metadata_records(output->metadata_chunks);
        if (all.size > output->metadata_offset) {
            struct slice rest = slice_skip(all, output->metadata_offset);
            control_lock(recorder.control);
            for (struct record record; fits && record_next(&rest, &record);)
                fits = !is_streamed_now(output, &record) || gather(output, &gathered, &record);
            control_unlock(recorder.control);
            output->metadata_offset = (uint32_t)all.size;
        }
        if (is_last || !fits)
            return fits && gather(output, &gathered, NULL);
    }
}

static bool add_needed_definitions(struct output *output, struct slice records, size_t enough)
{
    struct sink gathered = sink_over(output->scratch, sizeof output->scratch);
    size_t whole = records.size;
    bool fits = true;
    for (struct record record;
         fits && whole - records.size < enough && record_next(&records, &record);) {
        uint16_t id = record.header.id;
        if (output->is_defined[id / 8] & 1U << id % 8)
            continue;
        output->is_defined[id / 8] |= (uint8_t)(1U << id % 8);
        struct slice definition = metadata_definition(id);
        fits = !record_next(&definition, &record) || gather(output, &gathered, &record);
    }
    return fits && gather(output, &gathered, NULL);
}

static bool add_status_if_changed(struct output *output)
{
    control_lock(recorder.control);
    struct slice status = ring_status(&recorder.backing.ring, 0, output->scratch);
    uint32_t checksum = block_checksum(status);
    bool is_new = checksum != output->status_checksum;
    bool fits = !is_new || add_metadata(output, status);
    struct sink gathered = sink_over(output->scratch, sizeof output->scratch);
    /* A new segment has just been given the active bytes. */
    for (size_t i = 0; is_new && output->status_checksum && i < output->metadata_chunks + 1; i++) {
        struct slice rest = metadata_records(i);
        if (i == output->metadata_chunks)
            rest = slice_first(rest, output->metadata_offset);
        for (struct record record; fits && record_next(&rest, &record);)
            fits = record.header.id != RECORD_ACTIVE || gather(output, &gathered, &record);
    }
    control_unlock(recorder.control);
    output->status_checksum = checksum;
    return fits && gather(output, &gathered, NULL);
}

static void begin_segment(struct output *output)
{
    output->metadata_chunks = output->metadata_offset = output->status_checksum = 0;
    output->stack_bytes = 0;
    if (output->is_sparse)
        memset(output->is_defined, 0, sizeof output->is_defined);
    if (!add_new_metadata(output) || !add_status_if_changed(output))
        give_up(output, "its size limit is too small for the list of modules");
}

static void rotate(struct output *output)
{
    output_commit(output);
    if (output->is_working && !output_file_rotate(&output->file))
        give_up(output, NULL);
    if (output->is_working)
        begin_segment(output);
}

void output_open(struct output *output, const struct file_option *option,
                 const struct segment_header *identity)
{
    output->is_working = true;
    output->batch.size = output->batch.count = 0;
    output->error = 0;
    output->owes_cut_flag = false;
    if (!output_file_create(&output->file, option, identity))
        give_up(output, NULL);
    else
        begin_segment(output);
    output_commit(output);
}

static bool try_add(struct output *output, struct chunk_header *chunk, struct slice *records)
{
    return add_new_metadata(output) &&
           (!output->is_sparse ||
            add_needed_definitions(output, *records, block_target(output, chunk))) &&
           add_block(output, chunk, records);
}

void output_add(struct output *output, struct chunk_header *chunk, struct slice *records)
{
    if (!output->is_working || try_add(output, chunk, records))
        return;
    rotate(output);
    if (output->is_working && !try_add(output, chunk, records))
        give_up(output, "its size limit is too small for an event");
}

static bool add_all_ledgers(struct output *output)
{
    struct sink gathered = sink_over(output->scratch, sizeof output->scratch);
    bool fits = add_new_metadata(output);
    for (size_t i = 0; fits && metadata_records(i).data; i++) {
        struct slice rest = metadata_records(i);
        for (struct record record; fits && record_next(&rest, &record);)
            fits = record.header.id != RECORD_LEDGER || gather(output, &gathered, &record);
    }
    return fits && gather(output, &gathered, NULL);
}

void output_add_ledgers(struct output *output)
{
    /* Some of them would give wrong totals, so a small segment gets none. */
    if (!output->is_working || metadata_size() > output->file.segment_limit / 4 ||
        add_all_ledgers(output))
        return;
    rotate(output);
    if (output->is_working)
        add_all_ledgers(output);
}

void output_add_status(struct output *output)
{
    if (output->owes_cut_flag)
        output->owes_cut_flag = !output_file_flag_cut(&output->file);
    if (output->is_working && (!add_new_metadata(output) || !add_status_if_changed(output)))
        rotate(output);
}
