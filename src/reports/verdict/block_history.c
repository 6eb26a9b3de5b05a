#include "reports/verdict/block_history.h"

#include "analysis/tracepoint_ids.h"
#include "layout/stack_reference.h"
#include "model/crash_record.h"

enum {
    BLOCK_LIMIT = 1 << 21, /* about 270 MB */
    /* The record and the events are timed by different clocks. */
    CLOCK_SLACK_NS = 100 * 1000
};

struct block_entry {
    struct past_block block;
    UT_hash_handle hh;
};

void block_history_start(struct block_history *history, const struct process *process)
{
    struct crash_ledger record;
    if (!process || !read_crash_record(process, &record) || record.state == CRASH_HANDLED)
        return;
    history->process = process;
    history->crashed_thread = record.cause.signal.thread;
    history->crash_ns = record.cause.signal.time_ns;
}

static struct past_block *block_at(struct block_history *history, uint64_t address)
{
    struct block_entry *entry;
    HASH_FIND(hh, history->entries, &address, sizeof address, entry);
    if (!entry) {
        entry = arena_allocate(&history->arena, sizeof *entry);
        entry->block = (struct past_block){.address = address};
        HASH_ADD(hh, history->entries, block.address, sizeof address, entry);
    }
    return &entry->block;
}

static struct heap_call call_of(const struct event *event)
{
    return (struct heap_call){event->writer, event->time_ns, event->steady_ns};
}

static void note_allocation(struct block_history *history, const struct event *event,
                            const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    if (arguments->count != 3 || values[0].bits == 0)
        return;
    *block_at(history, values[0].bits) = (struct past_block){
        .address = values[0].bits,
        .size = values[1].bits,
        .site =
            arguments->stack_number ? stack_reference(arguments->stack_number, 0) : values[2].bits,
        .allocation = call_of(event),
    };
}

static void note_release(struct block_history *history, const struct event *event, uint64_t address)
{
    struct past_block *block = block_at(history, address);
    if (!block->release.writer)
        block->release = call_of(event);
    else if (event_thread(event)->id == history->crashed_thread)
        history->freed_again = *block;
}

static void note_call(struct block_history *history, const struct event *event,
                      const struct arguments *arguments)
{
    uint32_t id = event->tracepoint->id;
    uint64_t address = arguments->values[0].bits;
    uint64_t *resized = VECTOR_AT(history->resized, event_thread(event)->index);
    bool has_failed = id == MEM_FAILED || (id == MEM_REALLOCATED && address == 0 &&
                                           arguments->count == 3 && arguments->values[1].bits > 0);
    if (has_failed && *resized)
        block_at(history, *resized)->release = (struct heap_call){0};
    else if (id == MEM_ALLOCATED || id == MEM_REALLOCATED)
        note_allocation(history, event, arguments);
    else if (!has_failed && address != 0)
        note_release(history, event, address);
    *resized = id == MEM_REALLOCATING ? address : 0;
}

void block_history_feed(struct block_history *history, const struct event *event)
{
    if (event_process(event) != history->process || event->is_reserved ||
        event->tracepoint->id > MEM_FAILED || !is_of_component(event->tracepoint, "probe_mem"))
        return;
    bool is_of_crashed = event_thread(event)->id == history->crashed_thread;
    struct arguments arguments;
    if (elapsed_ns(history->crash_ns, event->time_ns) > (is_of_crashed ? CLOCK_SLACK_NS : 0) ||
        !event_decode(event, &arguments) || arguments.count == 0)
        return;
    if (is_of_crashed)
        history->freed_again = (struct past_block){0};
    note_call(history, event, &arguments);
    /* With only some blocks, one that is in use again could seem freed. */
    if (HASH_COUNT(history->entries) > BLOCK_LIMIT)
        block_history_free(history);
}

void block_history_free(struct block_history *history)
{
    HASH_CLEAR(hh, history->entries);
    free(history->resized.items);
    arena_free(&history->arena);
    *history = (struct block_history){0};
}

static int64_t first_seen_ns(const struct past_block *block)
{
    return block->allocation.writer ? block->allocation.steady_ns : block->release.steady_ns;
}

const struct past_block *freed_block_at(const struct block_history *history, uint64_t address)
{
    const struct past_block *last = NULL;
    for (const struct block_entry *entry = history->entries; entry; entry = entry->hh.next) {
        const struct past_block *block = &entry->block;
        bool holds_it = address == block->address || address - block->address < block->size;
        if (holds_it && (!last || first_seen_ns(block) > first_seen_ns(last)))
            last = block;
    }
    return last && last->release.writer ? last : NULL;
}
