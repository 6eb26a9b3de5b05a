#include "reports/memory/heap_blocks.h"

#include "reports/memory/climbs.h"

/*
 * Each thread turns ticks into time by its own line, so two threads' events can swap. These are
 * how far apart a swapped pair may be. A free that is early looks like the free of a block from
 * before the trace, so it gets less room than one that is late.
 */
enum {
    LATE_FREE_NS = 10 * 1000 * 1000,
    EARLY_FREE_NS = 50 * 1000
};

struct heap_place {
    uint64_t address;
    struct heap_block block;
    int owed_frees; /* of blocks that were displaced; negative: frees that came before their block
                     */
    const struct thread *thread; /* of the latest allocation or early free ... */
    int64_t steady_ns;           /* ... and its time */
    struct heap_place *next_unused;
    UT_hash_handle hh;
};

static unsigned hash_of(uint64_t address)
{
    return (unsigned)(address * 0x9e3779b97f4a7c15 >> 32);
}

struct name *heap_site(struct heap_blocks *heap, struct slice name)
{
    heap->sites.record_size = sizeof(struct site);
    return name_table_find(&heap->sites, name);
}

struct name *heap_kept_site(struct heap_blocks *heap, const struct name *site)
{
    /* With its NUL the name is another key, but the same text. */
    struct name *kept = heap_site(heap, (struct slice){site->text, strlen(site->text) + 1});
    struct site *record = kept->record;
    record->library = ((const struct site *)site->record)->library;
    record->is_kept = true;
    return kept;
}

struct stack_tally *heap_add_tally(struct heap_blocks *heap, struct stack_tally tally)
{
    struct stack_tally *copy = arena_allocate(&heap->arena, sizeof *copy);
    *copy = tally;
    *VECTOR_PUSH(heap->tallies) = copy;
    return copy;
}

static struct stack_tally *kept_tally(struct heap_blocks *heap, struct stack_tally *usual)
{
    if (!usual || usual->row.is_kept)
        return usual;
    if (!usual->kept)
        usual->kept = heap_add_tally(
            heap, (struct stack_tally){.row = {.stack = usual->row.stack, .is_kept = true},
                                       .process = usual->process,
                                       .caller = usual->caller});
    return usual->kept;
}

static struct heap_place **table_of(struct heap_blocks *heap, const struct process *process)
{
    return VECTOR_AT(heap->places, process->index);
}

static struct heap_place *find_place(struct heap_blocks *heap, const struct event *event,
                                     uint64_t address)
{
    struct heap_place **table = table_of(heap, event_process(event));
    struct heap_place *place;
    HASH_FIND_BYHASHVALUE(hh, *table, &address, sizeof address, hash_of(address), place);
    if (!place) {
        place = heap->unused ? heap->unused : arena_allocate(&heap->arena, sizeof *place);
        heap->unused = place->next_unused;
        *place = (struct heap_place){.address = address};
        HASH_ADD_BYHASHVALUE(hh, *table, address, sizeof address, hash_of(address), place);
    }
    int64_t limit = place->owed_frees < 0 ? EARLY_FREE_NS : LATE_FREE_NS;
    if (place->owed_frees &&
        (uint64_t)event->steady_ns - (uint64_t)place->steady_ns > (uint64_t)limit)
        place->owed_frees = 0;
    return place;
}

static void leave_place(struct heap_blocks *heap, const struct process *process,
                        struct heap_place *place)
{
    if (place->block.site || place->owed_frees)
        return;
    struct heap_place **table = table_of(heap, process);
    HASH_DEL(*table, place);
    place->next_unused = heap->unused;
    heap->unused = place;
}

static struct heap_block take_block(struct heap_blocks *heap, struct heap_place *place)
{
    struct heap_block block = place->block;
    if (block.site) {
        struct site *site = block.site->record;
        site->blocks--;
        site->bytes -= block.bytes;
        heap->blocks--;
        heap->bytes -= block.bytes;
    }
    if (block.tally)
        heap_row_subtract(&block.tally->row, heap->peak_number, block.bytes);
    place->block = (struct heap_block){0};
    return block;
}

static void put_block(struct heap_blocks *heap, struct heap_place *place, struct heap_block block)
{
    struct site *site = block.site->record;
    site->blocks++;
    site->bytes += block.bytes;
    heap->blocks++;
    heap->bytes += block.bytes;
    if (block.tally)
        heap_row_add(&block.tally->row, heap->peak_number, block.bytes);
    place->block = block;
}

static void note_size(struct heap_blocks *heap, const struct event *event)
{
    if (heap->bytes > heap->peak_bytes) {
        heap->peak_bytes = heap->bytes;
        heap->peak_number++;
        heap->peak_time_ns = event->time_ns;
    }
    series_add(&heap->growth, event->steady_ns, (double)heap->bytes);
}

static bool is_forked(const struct event *event)
{
    return event_process(event)->summary.parent_pid != 0;
}

/* A JVM's threads store the counter itself. */
static bool may_be_swapped(const struct event *event)
{
    return !process_is_from_openj9(event_process(event));
}

void heap_allocate(struct heap_blocks *heap, const struct event *event, uint64_t address,
                   struct heap_block block)
{
    struct heap_place *place = find_place(heap, event, address);
    if (place->owed_frees < 0 && place->thread != event_thread(event)) {
        place->owed_frees++;
        heap->unknown_frees--;
        heap->frees++;
        leave_place(heap, event_process(event), place);
        return;
    }
    if (place->owed_frees < 0)
        place->owed_frees = 0;
    /* If the address is taken, its free is late or was not recorded. */
    if (take_block(heap, place).site && may_be_swapped(event))
        place->owed_frees++;
    place->thread = event_thread(event);
    place->steady_ns = event->steady_ns;
    put_block(heap, place, block);
    if (block.tally)
        note_rise(&block.tally->row, &block.tally->climb, event->steady_ns);
    note_size(heap, event);
}

static void free_unknown(struct heap_blocks *heap, const struct event *event,
                         struct heap_place *place)
{
    heap->unknown_frees++;
    heap->inherited_frees += is_forked(event);
    if (may_be_swapped(event) && !is_forked(event) && !event_thread(event)->lacks_old_events) {
        place->owed_frees--;
        place->thread = event_thread(event);
        place->steady_ns = event->steady_ns;
    }
}

struct heap_block heap_free(struct heap_blocks *heap, const struct event *event, uint64_t address)
{
    struct heap_block block = {0};
    if (address == 0)
        return block;
    struct heap_place *place = find_place(heap, event, address);
    if (place->owed_frees > 0 && (!place->block.site || place->thread != event_thread(event))) {
        place->owed_frees--;
        heap->frees++;
    } else if (place->block.site) {
        block = take_block(heap, place);
        heap->frees++;
        note_size(heap, event);
    } else {
        free_unknown(heap, event, place);
    }
    leave_place(heap, event_process(event), place);
    return block;
}

void heap_restore(struct heap_blocks *heap, const struct event *event, uint64_t address,
                  struct heap_block block)
{
    if (block.site) {
        heap->frees--;
        heap_allocate(heap, event, address, block);
    } else if (heap->unknown_frees > 0) {
        heap->unknown_frees--;
        heap->inherited_frees -= is_forked(event) && heap->inherited_frees > 0;
    }
}

void heap_mark_kept(struct heap_blocks *heap, const struct event *event, uint64_t address)
{
    struct heap_place *place = find_place(heap, event, address);
    const struct name *site = place->block.site;
    if (site && ((const struct site *)site->record)->library) {
        struct heap_block block = take_block(heap, place);
        put_block(heap, place,
                  (struct heap_block){heap_kept_site(heap, site), block.bytes,
                                      kept_tally(heap, block.tally)});
    }
    leave_place(heap, event_process(event), place);
}

void heap_end_process(struct heap_blocks *heap, const struct process *process, int64_t steady_ns)
{
    struct heap_place **table = table_of(heap, process);
    if (!*table)
        return;
    for (struct heap_place *place = *table; place; place = place->hh.next) {
        heap->replaced_bytes += take_block(heap, place).bytes;
        place->next_unused = heap->unused;
        heap->unused = place;
    }
    HASH_CLEAR(hh, *table);
    series_add(&heap->growth, steady_ns, (double)heap->bytes);
}

void heap_blocks_free(struct heap_blocks *heap)
{
    for (size_t i = 0; i < heap->places.count; i++)
        HASH_CLEAR(hh, heap->places.items[i]);
    free(heap->places.items);
    free(heap->tallies.items);
    arena_free(&heap->arena);
    name_table_free(&heap->sites);
    free(heap->growth.points.items);
}
