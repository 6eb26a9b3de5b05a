/*
 * Who holds native memory. A block goes in at the time of its allocation's exit, and out at the
 * time of its free's entry, so that an address that another thread reuses is not mistaken.
 */
#include "analysis/images.h"
#include "analysis/tracepoint_ids.h"
#include "model/stack.h"
#include "reports/memory/heap_figures.h"
#include "reports/memory/live_sites.h"
#include "reports/memory/virtual_memory.h"

enum role {
    ALLOCATE_ENTRY,
    ALLOCATE32_ENTRY,
    ALLOCATE_EXIT,
    FREE,
    REALLOCATE_ENTRY,
    REALLOCATE_EXIT,
    PROBE_ALLOCATED,
    PROBE_REALLOCATING,
    PROBE_REALLOCATED,
    PROBE_KEPT,
    PROBE_BYPASSED,
    VIRTUAL_ENTRY,
    RESERVE_EXIT,
    RELEASE_EXIT,
    COMMIT_EXIT,
    DECOMMIT_EXIT,
    PROBE_MAPPING,
};

enum {
    LOW_ALLOCATION = 327
};

static const struct watch watches[] = {
    {"omrport", 333, ALLOCATE_ENTRY, "ns"},
    {"omrport", 322, ALLOCATE_EXIT, "n"},
    {"omrport", 326, ALLOCATE32_ENTRY, "n"},
    {"omrport", LOW_ALLOCATION, ALLOCATE_EXIT, "n"},
    {"omrport", 353, REALLOCATE_ENTRY, "nn"},
    {"omrport", 325, REALLOCATE_EXIT, "n"},
    {"omrport", 323, FREE, "n"},
    {"omrport", 328, FREE, "n"},
    {"omrport", 374, FREE, "n"},
    {"omrport", 504, VIRTUAL_ENTRY, "nn"},
    {"omrport", 481, VIRTUAL_ENTRY, "nn"},
    {"omrport", 529, VIRTUAL_ENTRY, "nn"},
    {"omrport", 509, RESERVE_EXIT, "n"},
    {"omrport", 484, RESERVE_EXIT, "n"},
    {"omrport", 485, VIRTUAL_ENTRY, "nn"},
    {"omrport", 486, RELEASE_EXIT, "n"},
    {"omrport", 487, VIRTUAL_ENTRY, "nn"},
    {"omrport", 488, COMMIT_EXIT, "n"},
    {"omrport", 489, VIRTUAL_ENTRY, "nn"},
    {"omrport", 490, DECOMMIT_EXIT, "n"},
    {"probe_mem", MEM_ALLOCATED, PROBE_ALLOCATED, "nnn"},
    {"probe_mem", MEM_FREEING, FREE, "n"},
    {"probe_mem", MEM_REALLOCATING, PROBE_REALLOCATING, "n"},
    {"probe_mem", MEM_REALLOCATED, PROBE_REALLOCATED, "nnn"},
    {"probe_mem", MEM_KEPT, PROBE_KEPT, "n"},
    {"probe_mem", MEM_BYPASSED, PROBE_BYPASSED, "ss"},
    {"probe_vmem", VMEM_MAPPED, PROBE_MAPPING, "nnnn"},
    {"probe_vmem", VMEM_UNMAPPED, PROBE_MAPPING, "nn"},
    {"probe_vmem", VMEM_REMAPPED, PROBE_MAPPING, "nnnn"},
    {"probe_vmem", VMEM_PROTECTED, PROBE_MAPPING, "nnn"},
    {"probe_vmem", VMEM_ADVISED, PROBE_MAPPING, "nnn"},
    {"probe_vmem", VMEM_UNMAPPING, PROBE_MAPPING, "nn"},
    {"probe_vmem", VMEM_REMAPPING, PROBE_MAPPING, "nnn"},
    {"probe_vmem", VMEM_PAGES, PROBE_MAPPING, "n"},
    {"probe_vmem", VMEM_CALLER, PROBE_MAPPING, "n"},
    {0},
};

/* What a thread's entries have said, until the exits come. */
struct pending {
    struct heap_block allocation;
    bool is_reallocating;
    uint64_t old_address;
    struct heap_block old_block;
    uint64_t new_bytes;
    uint64_t virtual_bytes;
};

struct memory {
    struct heap_record record;
    struct virtual_memory virtual;
    VECTOR(struct pending) threads;
    bool has_port_pages;
    int64_t latest_ns;
    struct name_table bypasses; /* sentences */
};

static void end_image(struct memory *memory, struct image *image)
{
    image->was_replaced = true;
    heap_end_process(&memory->record.heap, image->process, memory->latest_ns);
    virtual_end_process(&memory->virtual, image->process);
}

/* The probes do not see an exec that is a bare system call. */
static bool is_replaced_by(const struct image *image, const struct process *later)
{
    const struct process *process = image->process;
    if (!process || process->summary.pid != later->summary.pid || process->clock != later->clock)
        return false;
    return image->is_being_replaced || follows_by_exec(later, process);
}

static struct image *image_of(struct memory *memory, const struct event *event)
{
    const struct process *process = event_process(event);
    struct image *image = VECTOR_AT(memory->record.images, process->index);
    memory->latest_ns = event->steady_ns;
    for (size_t i = 0; !image->process && i < memory->record.images.count; i++) {
        if (is_replaced_by(&memory->record.images.items[i], process))
            end_image(memory, &memory->record.images.items[i]);
    }
    if (!image->process)
        image->first_event_ns = event->steady_ns;
    image->process = process;
    return image;
}

static bool is_about_exec(const struct tracepoint *tracepoint)
{
    return is_tracepoint(tracepoint, "probe_map", PROGRAM_CALLS_EXEC) ||
           is_tracepoint(tracepoint, "probe_map", PROGRAM_RETURNS_FROM_EXEC);
}

static void feed_exec(void *state, const struct event *event)
{
    image_of(state, event)->is_being_replaced = event->tracepoint->id == PROGRAM_CALLS_EXEC;
}

/* The values are the address, the size and the caller. */
static struct heap_block probed_block(struct memory *memory, const struct event *event,
                                      const struct arguments *arguments)
{
    const struct code_place *place =
        event_code_place(event, (struct code_address){arguments->values[2].bits, true});
    struct image *image = image_of(memory, event);
    image->last_allocation_ns = event->steady_ns;
    struct name **site = VECTOR_AT(image->sites_by_place, place->index);
    if (!*site)
        *site = site_at(&memory->record.heap, place);
    uint32_t stack = arguments->stack_number;
    struct stack_tally **tally = stack ? VECTOR_AT(image->tallies_by_stack, stack)
                                       : VECTOR_AT(image->tallies_by_place, place->index);
    if (!*tally) {
        struct heap_row row = {.stack = stack,
                               .is_kept = ((const struct site *)(*site)->record)->is_kept};
        *tally = heap_add_tally(
            &memory->record.heap,
            (struct stack_tally){.row = row, .process = image->process, .caller = place});
    }
    return (struct heap_block){*site, arguments->values[1].bits, *tally};
}

static enum allocator allocator_of(const struct tracepoint *tracepoint)
{
    if (tracepoint->id == LOW_ALLOCATION)
        return ALLOCATOR_PORT_LOW;
    return is_of_component(tracepoint, "probe_mem") ? ALLOCATOR_PROBE : ALLOCATOR_PORT;
}

static void allocated(struct memory *memory, const struct event *event, uint64_t address,
                      struct heap_block block)
{
    if (address == 0 || !block.site)
        return;
    if (memory->record.heap.allocations++ == 0)
        memory->record.first_allocation_ns = event->steady_ns;
    memory->record.allocators |= allocator_of(event->tracepoint);
    memory->record.heap.allocated_bytes += block.bytes;
    heap_allocate(&memory->record.heap, event, address, block);
}

static void begin_reallocation(struct memory *memory, struct pending *pending,
                               const struct event *event, uint64_t address)
{
    pending->is_reallocating = true;
    pending->old_address = address;
    pending->old_block = heap_free(&memory->record.heap, event, address);
}

static void end_reallocation(struct memory *memory, struct pending *pending,
                             const struct event *event, uint64_t address, struct heap_block block)
{
    if (address == 0 && pending->is_reallocating)
        heap_restore(&memory->record.heap, event, pending->old_address, pending->old_block);
    allocated(memory, event, address, block);
    pending->is_reallocating = false;
    pending->old_block.site = NULL;
}

static void note_bypass(struct memory *memory, const struct value *values)
{
    struct sink text = sink_growing();
    sink_printf(&text,
                "%.*s has its own %.*s, which the probe cannot get in front of, so its blocks may "
                "be missing or wrongly live.",
                SLICE_ARGS(values[1].text), SLICE_ARGS(values[0].text));
    name_table_find(&memory->bypasses, sink_slice(&text));
    sink_free(&text);
}

static void feed_heap(struct memory *memory, struct pending *pending, const struct event *event,
                      int role, const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    uint64_t first = values[0].bits;
    if (role == ALLOCATE_ENTRY || role == ALLOCATE32_ENTRY) {
        pending->allocation = (struct heap_block){
            heap_site(&memory->record.heap,
                      role == ALLOCATE_ENTRY ? values[1].text : slice_of("(below 4 GB)")),
            first, NULL};
    } else if (role == ALLOCATE_EXIT) {
        allocated(memory, event, first, pending->allocation);
        pending->allocation.site = NULL;
    } else if (role == FREE) {
        heap_free(&memory->record.heap, event, first);
    } else if (role == PROBE_REALLOCATING ||
               (role == REALLOCATE_ENTRY && first != 0 && values[1].bits != 0)) {
        /* Reallocating from null or to zero has an allocation or a free of its own inside. */
        begin_reallocation(memory, pending, event, first);
        pending->new_bytes = role == REALLOCATE_ENTRY ? values[1].bits : 0;
    } else if (role == REALLOCATE_EXIT && pending->is_reallocating) {
        struct name *site =
            pending->old_block.site
                ? pending->old_block.site
                : heap_site(&memory->record.heap,
                            slice_of("(reallocated; first allocated before the trace)"));
        end_reallocation(memory, pending, event, first,
                         (struct heap_block){site, pending->new_bytes, NULL});
    } else if (role == PROBE_REALLOCATED) {
        end_reallocation(memory, pending, event, first, probed_block(memory, event, arguments));
    } else if (role == PROBE_ALLOCATED) {
        allocated(memory, event, first, probed_block(memory, event, arguments));
    } else if (role == PROBE_KEPT) {
        heap_mark_kept(&memory->record.heap, event, first);
    } else if (role == PROBE_BYPASSED) {
        note_bypass(memory, values);
    }
}

static void feed_omrport_virtual(struct memory *memory, struct pending *pending, int role,
                                 const struct value *values)
{
    memory->has_port_pages = true;
    if (role == VIRTUAL_ENTRY) {
        pending->virtual_bytes = values[1].bits;
    } else {
        /* Two return an address, and two a status. */
        bool gives_address = role == RESERVE_EXIT || role == COMMIT_EXIT;
        virtual_count(&memory->virtual, (enum virtual_operation)(role - RESERVE_EXIT),
                      (values[0].bits != 0) == gives_address ? pending->virtual_bytes : 0);
        pending->virtual_bytes = 0;
    }
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    struct memory *memory = state;
    struct pending *pending = VECTOR_AT(memory->threads, event_thread(event)->index);
    image_of(memory, event);
    if (role < VIRTUAL_ENTRY)
        feed_heap(memory, pending, event, role, arguments);
    else if (role == PROBE_MAPPING)
        virtual_feed(&memory->virtual, event, values);
    else
        feed_omrport_virtual(memory, pending, role, values);
}

static void note_loss(void *state, const struct event *loss)
{
    struct memory *memory = state;
    *VECTOR_AT(memory->threads, event_thread(loss)->index) = (struct pending){0};
    virtual_note_loss(&memory->virtual, loss);
}

static void add_process_notes(const struct memory *memory, struct section *section)
{
    for (size_t i = 0; i < memory->bypasses.all.count; i++)
        add_note(section, "%s", memory->bypasses.all.items[i]->text);
    if (memory->record.heap.replaced_bytes > 0)
        add_note(section, "Another %s bytes were live until exec replaced their program.",
                 spelled(section, UNIT_COUNT, (double)memory->record.heap.replaced_bytes));
    if (memory->record.heap.inherited_frees > 0)
        add_note(section,
                 "Children of fork freed %s earlier block%s. That does not free a parent's copy.",
                 spelled(section, UNIT_COUNT, (double)memory->record.heap.inherited_frees),
                 memory->record.heap.inherited_frees == 1 ? "" : "s");
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    struct memory *memory = state;
    for (size_t i = 0; i < memory->record.images.count; i++) {
        if (memory->record.images.items[i].is_being_replaced)
            end_image(memory, &memory->record.images.items[i]);
    }
    add_heap_figures(&memory->record, scene, section);
    if (memory->record.heap.allocations == 0 && section->has_data &&
        memory->bypasses.all.count == 0)
        note_no_allocation(scene, section);
    add_process_notes(memory, section);
    add_mapping_sites(&memory->virtual.sites, &memory->record, scene, section);
    add_virtual_memory(&memory->virtual, section);
    if (memory->has_port_pages)
        check_virtual_record(scene, section);
}

static void release(void *state)
{
    struct memory *memory = state;
    heap_blocks_free(&memory->record.heap);
    virtual_memory_free(&memory->virtual);
    name_table_free(&memory->bypasses);
    for (size_t i = 0; i < memory->record.images.count; i++) {
        free(memory->record.images.items[i].sites_by_place.items);
        free(memory->record.images.items[i].tallies_by_stack.items);
        free(memory->record.images.items[i].tallies_by_place.items);
    }
    free(memory->record.images.items);
    free(memory->threads.items);
}

const struct report memory_report = {
    .name = "memory",
    .title = "Memory",
    .watches = watches,
    .option = MEMORY_OPTION,
    .state_size = sizeof(struct memory),
    .feed = feed,
    .wants_unwatched = is_about_exec,
    .feed_unwatched = feed_exec,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
