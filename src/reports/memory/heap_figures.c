#include "reports/memory/heap_figures.h"

#include "reports/memory/heap_ledgers.h"
#include "reports/memory/live_sites.h"
#include "reports/memory/live_stacks.h"

/* Whole events are better: they are checksummed, and give the peak of all threads and processes. */
static bool needs_ledgers(struct heap_record *record, const struct scene *scene)
{
    bool has_gap = false;
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        if (has_heap_ledger(scene, process))
            has_gap |= has_outlived_events(scene, process);
        else if (VECTOR_AT(record->images, i)->last_allocation_ns != 0)
            return false;
    }
    return has_gap && !(record->allocators & ~(unsigned)ALLOCATOR_PROBE);
}

static enum free_record take_ledgers(struct heap_record *record, const struct scene *scene,
                                     struct section *section)
{
    heap_blocks_free(&record->heap);
    record->heap = (struct heap_blocks){0};
    record->allocators = ALLOCATOR_PROBE;
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        if (has_heap_ledger(scene, process))
            take_heap_ledger(&record->heap, process, VECTOR_AT(record->images, i)->was_replaced);
    }
    section->has_data = section->outlives_events = true;
    add_ledger_notes(scene, section);
    return missed_by_ledgers(scene) > 0 ? FREES_SOME : FREES_ALL;
}

static void add_totals(const struct heap_blocks *heap, bool has_frees, struct section *section)
{
    static const struct column totals[] = {{"live_blocks", "Blocks still live", UNIT_COUNT},
                                           {"live_bytes", "Bytes still live", UNIT_BYTES},
                                           {"peak_bytes", "Peak", UNIT_BYTES},
                                           {"peak_time", "Peak at", UNIT_TIME},
                                           {"allocations", "Allocations", UNIT_COUNT},
                                           {"allocated_bytes", "Bytes allocated", UNIT_BYTES},
                                           {"frees", "Frees", UNIT_COUNT},
                                           {"unknown_frees", "Frees of earlier blocks", UNIT_COUNT},
                                           {0}};
    double unless_no_frees = has_frees ? 0 : NAN;
    ADD_ROW(add_record(section, "totals", totals), NUMBER((double)heap->blocks + unless_no_frees),
            NUMBER((double)heap->bytes + unless_no_frees),
            NUMBER((double)heap->peak_bytes + unless_no_frees),
            has_frees ? TIME(heap->peak_time_ns) : UNMEASURED, NUMBER(heap->allocations),
            NUMBER(heap->allocated_bytes), NUMBER((double)heap->frees + unless_no_frees),
            NUMBER((double)heap->unknown_frees + unless_no_frees));
}

static void add_stacks(struct heap_record *record, enum free_record frees,
                       const struct scene *scene, struct section *section)
{
    size_t count = scene->model->processes.count;
    int64_t *last_allocations = allocate(count + 1, sizeof *last_allocations);
    for (size_t i = 0; i < count; i++)
        last_allocations[i] = VECTOR_AT(record->images, i)->last_allocation_ns;
    add_live_stacks(&record->heap, frees, scene, last_allocations, section);
    add_shortage_note(scene->model, section);
    free(last_allocations);
}

void add_heap_figures(struct heap_record *record, const struct scene *scene,
                      struct section *section)
{
    struct heap_blocks *heap = &record->heap;
    enum free_record frees =
        needs_ledgers(record, scene)
            ? take_ledgers(record, scene, section)
            : check_heap_record(scene, record->allocators, record->first_allocation_ns, section);
    if (heap->allocations > 0)
        add_totals(heap, frees != FREES_NONE, section);
    add_live_sites(heap, frees, record->allocators & ALLOCATOR_PROBE, section);
    add_stacks(record, frees, scene, section);
    if (frees != FREES_NONE)
        chart_take(add_chart(section, "Live memory", UNIT_BYTES), "live bytes", &heap->growth);
}
