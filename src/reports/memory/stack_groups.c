#include "reports/memory/stack_groups.h"

#include "model/stack.h"
#include "reports/memory/climbs.h"
#include "reports/memory/live_sites.h"
#include "reports/memory/stack_labels.h"

enum {
    FRAMES_IN_FAMILY = 4
};

struct grouper {
    enum grouping grouping;
    struct section *section;
    struct name_table keys;
    struct name_table families;
    size_t family_size;      /* how much of the key says which */
    struct name_table names; /* each record points to the section's copy */
    VECTOR(const char *) frames;
    VECTOR(struct frame) sources; /* of those frames */
    struct call_counts counts;
    struct sink key;
    struct sink name;
};

static void start_walk(struct stack_walk *walk, const struct stack_tally *tally)
{
    /* An event with no stored stack has its caller alone, and what is inlined there. */
    if (!stack_walk_stored(walk, tally->process, tally->row.stack))
        *walk = (struct stack_walk){.place = tally->caller};
}

static void add_frame(struct grouper *grouper, const struct frame *frame)
{
    sink_rewind(&grouper->name, 0);
    put_frame_name(&grouper->name, frame);
    struct name *name = name_table_find(&grouper->names, sink_slice(&grouper->name));
    const char **copy = name->record;
    if (!*copy)
        *copy = arena_copy(&grouper->section->arena, name_slice(name));
    *VECTOR_PUSH(grouper->sources) = *frame;
    *VECTOR_PUSH(grouper->frames) = *copy;
    sink_put(&grouper->key, BYTES_OF(name->index));
    if (grouper->grouping == BY_LINES_AND_PROCESS && frame->source.line)
        sink_text(&grouper->key, frame->source.line);
    if (grouper->frames.count <= FRAMES_IN_FAMILY)
        grouper->family_size = sink_size(&grouper->key);
}

static void read_stack_of(struct grouper *grouper, const struct stack_tally *tally)
{
    grouper->frames.count = 0;
    grouper->sources.count = 0;
    sink_rewind(&grouper->key, 0);
    sink_char(&grouper->key, ':');
    if (grouper->grouping == BY_LINES_AND_PROCESS)
        sink_printf(&grouper->key, "%zu %d", tally->process->index, tally->row.is_kept);
    grouper->family_size = sink_size(&grouper->key);
    struct stack_walk walk;
    start_walk(&walk, tally);
    for (struct frame frame; stack_walk_next(&walk, &frame);)
        add_frame(grouper, &frame);
    if (grouper->frames.count == 0 && tally->caller) {
        struct frame unnamed = frame_at(tally->caller);
        add_frame(grouper, &unnamed);
    }
}

static const char *label_of(struct grouper *grouper, const struct process *process)
{
    if (grouper->sources.count == 0)
        return NO_ROOM_FOR_STACK;
    sink_rewind(&grouper->name, 0);
    put_stack_label(&grouper->name, &grouper->counts, process, grouper->sources.items,
                    grouper->sources.count);
    return arena_copy(&grouper->section->arena, sink_slice(&grouper->name));
}

static struct stack_group new_group(struct grouper *grouper, const struct stack_tally *tally)
{
    struct arena *arena = &grouper->section->arena;
    const char **frames = arena_allocate(arena, (grouper->frames.count + 1) * sizeof *frames);
    for (size_t i = 0; i < grouper->frames.count; i++)
        frames[i] = grouper->frames.items[i];
    frames[grouper->frames.count] = NULL;
    bool has_label = grouper->grouping == BY_LINES_AND_PROCESS;
    struct slice family = slice_first(sink_slice(&grouper->key), grouper->family_size);
    return (struct stack_group){.family = name_table_find(&grouper->families, family)->index,
                                .sum.is_kept = tally->row.is_kept,
                                .process = tally->process,
                                .frames = frames,
                                .site = has_label ? label_of(grouper, tally->process) : NULL};
}

void add_up_rows(struct heap_row *sum, const struct heap_row *row)
{
    sum->blocks += row->blocks;
    sum->bytes += row->bytes;
    sum->blocks_at_peak += row->blocks_at_peak;
    sum->bytes_at_peak += row->bytes_at_peak;
    sum->bytes_at_step += row->bytes_at_step;
    if (row->steps > 0 && (sum->steps == 0 || row->first_step_ns < sum->first_step_ns))
        sum->first_step_ns = row->first_step_ns;
    if (row->steps > 0 && (sum->steps == 0 || row->last_step_ns > sum->last_step_ns))
        sum->last_step_ns = row->last_step_ns;
    /* Not their sum: many threads that each set up once are no growth. */
    sum->steps = row->steps > sum->steps ? row->steps : sum->steps;
}

stack_groups group_tallies(const struct heap_blocks *heap, enum grouping grouping,
                           struct section *section)
{
    struct grouper grouper = {.grouping = grouping,
                              .section = section,
                              .names.record_size = sizeof(const char *),
                              .key = sink_growing(),
                              .name = sink_growing()};
    if (grouping == BY_LINES_AND_PROCESS)
        count_calls(&grouper.counts, heap);
    stack_groups groups = {0};
    for (size_t i = 0; i < heap->tallies.count; i++) {
        const struct stack_tally *tally = heap->tallies.items[i];
        struct heap_row row = tally->row;
        heap_row_catch_up(&row, heap->peak_number);
        if (row.blocks == 0 && row.blocks_at_peak == 0)
            continue;
        read_stack_of(&grouper, tally);
        size_t index = name_table_find(&grouper.keys, sink_slice(&grouper.key))->index;
        if (index == groups.count)
            *VECTOR_PUSH(groups) = new_group(&grouper, tally);
        add_up_rows(&VECTOR_AT(groups, index)->sum, &row);
        choose_climb(&VECTOR_AT(groups, index)->climb, &tally->climb);
    }
    name_table_free(&grouper.keys);
    name_table_free(&grouper.families);
    name_table_free(&grouper.names);
    free(grouper.frames.items);
    sink_free(&grouper.key);
    free(grouper.sources.items);
    call_counts_free(&grouper.counts);
    sink_free(&grouper.name);
    return groups;
}
