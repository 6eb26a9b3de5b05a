#include "reports/memory/heap_ledgers.h"

#include "layout/ledgers.h"
#include "model/stack.h"
#include "reports/memory/climbs.h"
#include "reports/memory/live_sites.h"

static const struct heap_summary *summary_of(const struct process *process)
{
    return process_ledger(process, LEDGER_HEAP_SUMMARY, sizeof(struct heap_summary));
}

bool has_heap_ledger(const struct scene *scene, const struct process *process)
{
    const struct filter *filter = scene->coverage.filter;
    if (filter && (filter_omits_events(filter) || (filter->process && filter->process != process)))
        return false;
    /* A probe that a sandbox has stopped counts no more, and a damaged file may lack some rows. */
    return summary_of(process) && !process->is_suspended &&
           !(process->omissions & (OMITS_DAMAGED_PARTS | OMITS_LAST_EVENTS));
}

bool has_outlived_events(const struct scene *scene, const struct process *process)
{
    struct question question = {process, .period = {INT64_MIN, INT64_MAX}};
    return coverage_of(&scene->coverage, &question) &
           (DOUBT_OVERWRITTEN | DOUBT_ENDED_THREADS | DOUBT_LOST);
}

static struct name *site_of(struct heap_blocks *heap, const struct stack_tally *tally)
{
    if (!tally->caller)
        return heap_site(heap, slice_of(NO_ROOM_FOR_STACK));
    struct name *site = site_at(heap, tally->caller);
    bool is_in_library = ((const struct site *)site->record)->library;
    return tally->row.is_kept && is_in_library ? heap_kept_site(heap, site) : site;
}

static void take_row(struct heap_blocks *heap, const struct process *process, struct heap_row row)
{
    row.first_step_ns = shifted_ns(row.first_step_ns, process->clock->base_ns);
    row.last_step_ns = shifted_ns(row.last_step_ns, process->clock->base_ns);
    row.peak_number = heap->peak_number;
    struct stack_tally *tally =
        heap_add_tally(heap, (struct stack_tally){.row = row, .process = process});
    struct stack_walk walk;
    struct frame frame;
    if (stack_walk_stored(&walk, process, row.stack) && stack_walk_next(&walk, &frame))
        tally->caller = frame.place;
    if (row.blocks == 0)
        return;
    struct site *site = site_of(heap, tally)->record;
    tally->row.is_kept = site->is_kept;
    site->blocks += row.blocks;
    site->bytes += row.bytes;
    heap->blocks += row.blocks;
    heap->bytes += row.bytes;
}

static void take_page(struct heap_blocks *heap, const struct process *process,
                      const struct ledger *page, bool was_replaced)
{
    uint64_t peak_number = summary_of(process)->peak_number;
    for (size_t i = 0; i < page->size / sizeof(struct heap_row); i++) {
        struct heap_row row = ((const struct heap_row *)page->body)[i];
        heap_row_catch_up(&row, peak_number);
        if (was_replaced) {
            heap->replaced_bytes += row.bytes;
            row.blocks = row.bytes = 0;
        }
        if (row.blocks > 0 || row.blocks_at_peak > 0 || row.steps > 0)
            take_row(heap, process, row);
    }
}

/* The tallies from `first` on are this process's. */
static void take_climbs(struct heap_blocks *heap, const struct process *process, size_t first)
{
    size_t count = process->stacks.count + 1;
    struct heap_climb *by_stack = allocate(count, sizeof *by_stack);
    for (size_t i = 0; i < process->ledgers.count; i++) {
        const struct ledger *page = &process->ledgers.items[i];
        for (size_t j = 0; page->kind == LEDGER_HEAP_CLIMBS && j < page->size / sizeof *by_stack;
             j++) {
            struct heap_climb climb = ((const struct heap_climb *)page->body)[j];
            climb.from_ns = shifted_ns(climb.from_ns, process->clock->base_ns);
            climb.until_ns = shifted_ns(climb.until_ns, process->clock->base_ns);
            if (climb.stack < count && climb.from_ns <= climb.until_ns)
                choose_climb(&by_stack[climb.stack], &climb);
        }
    }
    for (size_t i = first; i < heap->tallies.count; i++) {
        struct stack_tally *tally = heap->tallies.items[i];
        if (tally->row.stack < count)
            tally->climb = by_stack[tally->row.stack];
    }
    free(by_stack);
}

static void forget_peak(struct heap_blocks *heap, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        struct heap_row *row = &heap->tallies.items[i]->row;
        row->blocks_at_peak = row->bytes_at_peak = 0;
    }
}

/* The tallies from `first` on are this process's. */
static void choose_peak(struct heap_blocks *heap, const struct process *process, size_t first)
{
    uint64_t peak = 0;
    uint64_t live = 0;
    for (size_t i = first; i < heap->tallies.count; i++) {
        peak += heap->tallies.items[i]->row.bytes_at_peak;
        live += heap->tallies.items[i]->row.bytes;
    }
    /* Threads share their totals late, so the heap may have ended a little above its peak. */
    for (size_t i = first; live > peak && i < heap->tallies.count; i++) {
        struct heap_row *row = &heap->tallies.items[i]->row;
        row->blocks_at_peak = row->blocks;
        row->bytes_at_peak = row->bytes;
    }
    peak = live > peak ? live : peak;
    if (peak <= heap->peak_bytes) {
        forget_peak(heap, first, heap->tallies.count);
        return;
    }
    forget_peak(heap, 0, first);
    int64_t steady_ns = shifted_ns(summary_of(process)->peak_ns, process->clock->base_ns);
    heap->peak_bytes = peak;
    heap->peak_time_ns = shifted_ns(steady_ns, process->start_offset_ns);
}

void take_heap_ledger(struct heap_blocks *heap, const struct process *process, bool was_replaced)
{
    size_t first = heap->tallies.count;
    for (size_t i = 0; i < process->ledgers.count; i++) {
        if (process->ledgers.items[i].kind == LEDGER_HEAP_ROWS)
            take_page(heap, process, &process->ledgers.items[i], was_replaced);
    }
    take_climbs(heap, process, first);
    choose_peak(heap, process, first);
    for (size_t i = 0; i < HEAP_STRIPE_COUNT; i++) {
        const struct heap_counts *counts = &summary_of(process)->stripes[i];
        heap->allocations += counts->allocations;
        heap->allocated_bytes += counts->allocated_bytes;
        heap->frees += counts->frees;
        heap->unknown_frees += counts->unknown_frees;
        heap->inherited_frees += process->summary.parent_pid != 0 ? counts->unknown_frees : 0;
    }
}

static size_t stripes_in_use(const struct heap_summary *summary)
{
    size_t count = 0;
    for (size_t i = 0; i < HEAP_STRIPE_COUNT; i++)
        count += summary->stripes[i].allocations > 0 || summary->stripes[i].unknown_frees > 0;
    return count;
}

uint64_t missed_by_ledgers(const struct scene *scene)
{
    uint64_t missed = 0;
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        missed += has_heap_ledger(scene, process) ? summary_of(process)->missed : 0;
    }
    return missed;
}

void add_ledger_notes(const struct scene *scene, struct section *section)
{
    size_t processes = 0;
    size_t stripes = 0;
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        size_t own = has_heap_ledger(scene, process) ? stripes_in_use(summary_of(process)) : 0;
        processes += own > 0;
        stripes = own > stripes ? own : stripes;
    }
    add_note(section,
             "Some events were overwritten or lost. The heap's figures are the probe's own "
             "counts, which cover the whole run; any of mappings do not.");
    if (processes > 1)
        add_note(section, "The peak is the highest of any one process.");
    if (stripes > 1)
        add_note(section, "Several threads allocated, so the true peak may be up to %s higher.",
                 spelled(section, UNIT_BYTES, (double)(2 * stripes * HEAP_UNSHARED_LIMIT)));
    if (missed_by_ledgers(scene) > 0)
        add_note(section,
                 "%s allocations and frees could not be counted, for lack of memory or because a "
                 "signal handler interrupted the probe.",
                 spelled(section, UNIT_COUNT, (double)missed_by_ledgers(scene)));
}

void add_shortage_note(const struct model *model, struct section *section)
{
    unsigned shortages = 0;
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct heap_summary *summary = summary_of(model->processes.items[i]);
        shortages |= summary ? summary->shortages : 0;
    }
    if (shortages)
        add_note(section,
                 "The room for stacks ran short, so those that were first seen late have only "
                 "their innermost %d calls%s%s. Record with a larger ring, such as: -x "
                 "'ring={FILE,512m}'",
                 HEAP_SHORTENED_DEPTH, shortages & HEAP_CALLER_ONLY ? ", or only one" : "",
                 shortages & HEAP_NO_STACK ? ", or none" : "");
}
