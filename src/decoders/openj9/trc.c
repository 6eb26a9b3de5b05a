/* Gathers the records of .trc files by process and thread. */
#include "decoders/openj9/trc.h"

#include "base/calendar.h"
#include "decoders/openj9/early_copies.h"
#include "decoders/openj9/thread_reader.h"
#include "model/memory_copy.h"

#include <stdlib.h>

struct trc_index {
    struct model *model;
    VECTOR(struct trc_process *) processes;
};

static bool is_same_process(const struct trc_header *a, const struct trc_header *b)
{
    return a->start_ticks == b->start_ticks && a->start_ms == b->start_ms &&
           a->record_size == b->record_size && a->big_endian == b->big_endian &&
           a->pointer_size == b->pointer_size && strcmp(a->trace_options, b->trace_options) == 0;
}

static struct trc_process *find_process(struct trc_index *index, struct input *input,
                                        const struct trc_header *header)
{
    for (size_t i = 0; i < index->processes.count; i++) {
        if (is_same_process(&index->processes.items[i]->header, header))
            return index->processes.items[i];
    }
    struct trc_process *owner = arena_allocate(&index->model->arena, sizeof *owner);
    struct process *process = process_create(index->model, input->name);
    *owner = (struct trc_process){.process = process, .header = *header};
    *VECTOR_PUSH(index->processes) = owner;
    process->format_name = "OpenJ9";
    process->trc = &owner->header;
    process->options = header->trace_options;
    process->encoding =
        (struct encoding){(uint8_t)header->pointer_size, header->big_endian, .omr = true};
    process->summary = (struct segment_header){
        .kind = SEGMENT_SNAP,
        .pointer_size = (uint8_t)header->pointer_size,
        .clock_source = header->counter_type <= 1 ? CLOCK_SOURCE_UNITLESS : CLOCK_SOURCE_IMPORTED,
        .flags = SEGMENT_FROM_OPENJ9 | (header->big_endian ? SEGMENT_BIG_ENDIAN_ARGUMENTS : 0),
        .start_ns = (int64_t)(header->start_ms * (uint64_t)NS_PER_MS),
    };
    process_set_property(process, slice_of("runtime"), slice_of(header->service));
    process_set_property(process, slice_of("runtime_options"), slice_of(header->startup_options));
    return owner;
}

static struct trc_thread *add_strand(struct trc_process *owner, uint64_t id)
{
    struct model *model = owner->process->model;
    struct trc_thread *thread = arena_allocate(&model->arena, sizeof *thread);
    *thread = (struct trc_thread){
        .strand = {.type = &trc_thread_type, .process = owner->process}, .owner = owner, .id = id};
    *VECTOR_PUSH(owner->strands) = thread;
    *VECTOR_PUSH(model->strands) = &thread->strand;
    return thread;
}

static struct trc_thread *find_trc_thread(struct trc_process *owner, uint64_t id)
{
    struct trc_thread *thread;
    HASH_FIND(hh, owner->threads, &id, sizeof id, thread);
    if (thread)
        return thread;
    thread = add_strand(owner, id);
    HASH_ADD(hh, owner->threads, id, sizeof id, thread);
    return thread;
}

static void index_record(struct trc_process *owner, struct record_place place)
{
    struct trc_header *header = &owner->header;
    struct trc_record record;
    bool is_valid = trc_read_record(owner, place, &record);
    if (record.size < header->record_size)
        note_damage(owner->process, record.input, record.input->size, "the file is cut short");
    else if (!is_valid)
        note_damage(owner->process, record.input, record.offset, "a record's header is garbled");
    if (!is_valid)
        return;
    if (record.write_ticks > header->last_write_ticks)
        header->last_write_ticks = record.write_ticks;
    if (record.write_ms > header->last_write_ms)
        header->last_write_ms = record.write_ms;
    struct trc_file *file = &owner->files.items[place.file];
    if (place.number == 0)
        file->first_write_ticks = record.write_ticks;
    if (record.write_ms > file->last_write_ms)
        file->last_write_ms = record.write_ms;
    find_writer(owner->process, record.thread, (struct slice){record.name, sizeof record.name});
    owner->process->has_reserved_events |= record.thread == 0;
    place.order = record.write_ticks;
    place.last_ticks = record.last_ticks;
    struct trc_thread *thread = find_trc_thread(owner, record.thread);
    VECTOR_APPEND(thread->records, place);
}

/* OMR's engine streams under the mode of a snap, and a snap can hold one thread id twice. */
static bool holds_rings(struct trc_process *owner)
{
    const size_t enough = 64;
    size_t joins = 0;
    size_t breaks = 0;
    for (struct trc_thread *thread = owner->threads; thread && joins + breaks < enough;
         thread = thread->hh.next)
        trc_count_joins(thread, &joins, &breaks);
    return joins <= breaks;
}

/* Snaps of one JVM overlap, so each has strands of its own. */
static void set_rings_apart(struct trc_thread *thread)
{
    if (thread->records.count == thread->first_of_this_file)
        return;
    struct trc_thread *rings = add_strand(thread->owner, thread->id);
    for (size_t i = thread->first_of_this_file; i < thread->records.count; i++) {
        struct record_place place = thread->records.items[i];
        place.is_ring = true;
        /* A snap writes all at once, so the time of writing says nothing of their order. */
        place.order = place.last_ticks;
        VECTOR_APPEND(rings->records, place);
    }
    thread->records.count = thread->first_of_this_file;
}

static bool add_input(void *state, struct input *input)
{
    struct trc_index *index = state;
    struct trc_header header = {0};
    enum header_outcome outcome = trc_read_header(input, &index->model->arena, &header);
    if (outcome != HEADER_READ)
        return outcome == HEADER_CUT;
    struct trc_process *owner = find_process(index, input, &header);
    owner->process->omissions |= header.mark == TRC_MARK_PARTIAL ? OMITS_UNSELECTED : 0;
    struct record_place place = {.file = (uint16_t)owner->files.count};
    *VECTOR_PUSH(owner->files) = (struct trc_file){
        .input = input,
        .header_size = header.size,
        .is_from_memory =
            header.mark == TRC_MARK_FROM_MEMORY || header.mark == TRC_MARK_FROM_BUFFERS,
    };
    for (; header.size + (uint64_t)place.number * header.record_size < input->size &&
           place.number < UINT32_MAX;
         place.number++)
        index_record(owner, place);

    bool are_rings = !header.is_external && holds_rings(owner);
    owner->files.items[place.file].holds_rings = are_rings;
    if (!are_rings)
        owner->process->summary.kind = SEGMENT_STREAM;
    for (struct trc_thread *thread = owner->threads; thread; thread = thread->hh.next) {
        if (are_rings)
            set_rings_apart(thread);
        thread->first_of_this_file = thread->records.count;
    }
    return true;
}

static int by_time(const void *left, const void *right)
{
    const struct record_place *a = left;
    const struct record_place *b = right;
    if (a->order != b->order)
        return COMPARE(a->order, b->order);
    return a->file != b->file ? COMPARE(a->file, b->file) : COMPARE(a->number, b->number);
}

static void finish_thread(struct trc_thread *thread)
{
    struct process *process = thread->owner->process;
    VECTOR_SORT(thread->records, by_time);
    thread->strand.part_count = thread->records.count;
    if (!trc_lacks_old_events(thread))
        return;
    process->omissions |= OMITS_OLD_EVENTS;
    process->lacks_old_reserved_events |= thread->id == 0;
    find_thread(process, thread->id)->lacks_old_events = true;
}

static void list_files(const struct trc_process *owner)
{
    struct process *process = owner->process;
    struct jvm_file *files =
        arena_allocate(&process->model->arena, owner->files.count * sizeof *files);
    for (size_t i = 0; i < owner->files.count; i++) {
        const struct trc_file *file = &owner->files.items[i];
        if (file->is_early_copy)
            continue;
        files[process->jvm_file_count++] = (struct jvm_file){
            .file = file->input->index,
            .is_snap = file->holds_rings,
            .is_core = file->is_from_memory,
            .lacks_start_time = owner->header.mark == TRC_MARK_FROM_BUFFERS,
            .is_damaged = file->input->is_damaged,
            .has_events = file->last_write_ms != 0,
            .written_ns = (int64_t)(file->last_write_ms * (uint64_t)NS_PER_MS),
        };
    }
    process->jvm_files = files;
    if (process->jvm_file_count == 1 && files->is_core)
        process_set_property(process, slice_of(COPIED_FROM), slice_of(COPIED_FROM_CORE));
}

static void finish(void *state)
{
    struct trc_index *index = state;
    for (size_t i = 0; i < index->processes.count; i++) {
        struct trc_process *owner = index->processes.items[i];
        struct process *process = owner->process;
        trc_drop_early_copies(owner);
        trc_estimate_rate(&owner->header);
        process->summary.end_ns = (int64_t)(owner->header.last_write_ms * (uint64_t)NS_PER_MS);
        if (process->summary.kind == SEGMENT_SNAP)
            process->omissions |= OMITS_ENDED_THREADS;
        for (size_t j = 0; j < owner->strands.count; j++)
            finish_thread(owner->strands.items[j]);
        list_files(owner);
    }
}

static void *create(struct model *model)
{
    struct trc_index *index = arena_allocate(&model->arena, sizeof *index);
    index->model = model;
    return index;
}

static void release(void *state)
{
    struct trc_index *index = state;
    for (size_t i = 0; i < index->processes.count; i++) {
        struct trc_process *owner = index->processes.items[i];
        for (size_t j = 0; j < owner->strands.count; j++)
            free(owner->strands.items[j]->records.items);
        free(owner->strands.items);
        HASH_CLEAR(hh, owner->threads);
        HASH_CLEAR(hh, owner->names);
        free(owner->files.items);
    }
    free(index->processes.items);
}

const struct decoder trc_decoder = {trc_is_recognised, create, add_input, finish, release};
