#include "reports/heap_blocks.h"

struct live_block {
    uint64_t key[2];
    struct heap_block block;
    struct live_block *next_unused;
    UT_hash_handle hh;
};

static unsigned hash_of(const uint64_t key[2])
{
    return (unsigned)((key[1] + key[0]) * 0x9e3779b97f4a7c15 >> 32);
}

struct name *heap_site(struct heap_blocks *heap, struct slice name)
{
    heap->sites.record_size = sizeof(struct site);
    return name_table_find(&heap->sites, name);
}

struct heap_block heap_remove(struct heap_blocks *heap, const struct event *event, uint64_t address)
{
    const uint64_t key[] = {event_process(event)->index, address};
    struct live_block *live;
    HASH_FIND_BYHASHVALUE(hh, heap->live, key, sizeof key, hash_of(key), live);
    if (!live)
        return (struct heap_block){0};
    HASH_DEL(heap->live, live);
    live->next_unused = heap->unused;
    heap->unused = live;
    struct site *site = live->block.site->record;
    site->blocks--;
    site->bytes -= live->block.bytes;
    heap->blocks--;
    heap->bytes -= live->block.bytes;
    series_add(&heap->growth, event->steady_ns, (double)heap->bytes);
    return live->block;
}

void heap_insert(struct heap_blocks *heap, const struct event *event, uint64_t address,
                 struct heap_block block)
{
    /* If the address is taken, its free was not recorded. */
    heap_remove(heap, event, address);
    struct live_block *live =
        heap->unused ? heap->unused : arena_allocate(&heap->arena, sizeof *live);
    heap->unused = live->next_unused;
    *live = (struct live_block){.key = {event_process(event)->index, address}, .block = block};
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, heap->live, live->key, sizeof live->key, hash_of(live->key),
                                live);
    struct site *site = block.site->record;
    site->blocks++;
    site->bytes += block.bytes;
    heap->blocks++;
    heap->bytes += block.bytes;
    if (heap->bytes > heap->peak_bytes) {
        heap->peak_bytes = heap->bytes;
        heap->peak_time_ns = event->time_ns;
    }
    series_add(&heap->growth, event->steady_ns, (double)heap->bytes);
}

void heap_blocks_free(struct heap_blocks *heap)
{
    HASH_CLEAR(hh, heap->live);
    arena_free(&heap->arena);
    name_table_free(&heap->sites);
    free(heap->growth.points.items);
}
