/*
 * Who holds native memory. A block goes in at the time of its allocation's exit, and out at the
 * time of its free's entry, so that an address that another thread reuses is not mistaken.
 */
#include "model/stack.h"
#include "reports/heap_blocks.h"
#include "reports/report.h"

#include <sys/mman.h>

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
    VIRTUAL_ENTRY,
    RESERVE_EXIT,
    RELEASE_EXIT,
    COMMIT_EXIT,
    DECOMMIT_EXIT,
    PROBE_MAPPED,
    PROBE_UNMAPPED,
    PROBE_REMAPPED,
    PROBE_PROTECTED,
    PROBE_ADVISED,
};

static const struct watch watches[] = {
    {"omrport", 333, ALLOCATE_ENTRY, "ns"},
    {"omrport", 322, ALLOCATE_EXIT, "n"},
    {"omrport", 326, ALLOCATE32_ENTRY, "n"},
    {"omrport", 327, ALLOCATE_EXIT, "n"},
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
    {"probe_mem", 0, PROBE_ALLOCATED, "nnn"},
    {"probe_mem", 1, FREE, "n"},
    {"probe_mem", 2, PROBE_REALLOCATING, "n"},
    {"probe_mem", 3, PROBE_REALLOCATED, "nnn"},
    {"probe_vmem", 0, PROBE_MAPPED, "nnn"},
    {"probe_vmem", 1, PROBE_UNMAPPED, "nn"},
    {"probe_vmem", 2, PROBE_REMAPPED, "nnnn"},
    {"probe_vmem", 3, PROBE_PROTECTED, "nnn"},
    {"probe_vmem", 4, PROBE_ADVISED, "nnn"},
    {0},
};

enum operation {
    RESERVE,
    RELEASE,
    COMMIT,
    DECOMMIT,
    OPERATION_COUNT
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

typedef VECTOR(struct name *) site_list;

struct memory {
    struct heap_blocks heap;
    VECTOR(struct pending) threads;
    VECTOR(site_list) sites_by_place; /* by process */
    const struct tracepoint *first_allocator;
    int64_t first_allocation_ns;
    uint64_t allocations;
    uint64_t allocated_bytes;
    uint64_t frees;
    uint64_t unknown_frees;
    uint64_t virtual_calls[OPERATION_COUNT];
    double virtual_bytes[OPERATION_COUNT];
};

static struct name *site_of_caller(struct memory *memory, const struct event *event,
                                   uint64_t caller)
{
    const struct code_place *place = event_code_place(event, (struct code_address){caller, true});
    site_list *sites = VECTOR_AT(memory->sites_by_place, event_process(event)->index);
    struct name **known = VECTOR_AT(*sites, place->index);
    if (!*known) {
        char buffer[1024];
        struct sink name = sink_over(buffer, sizeof buffer);
        struct frame frame = frame_at(place);
        put_frame(&name, &frame);
        *known = heap_site(&memory->heap, sink_slice(&name));
    }
    return *known;
}

static void allocated(struct memory *memory, const struct event *event, uint64_t address,
                      struct heap_block block)
{
    if (address == 0 || !block.site)
        return;
    if (memory->allocations++ == 0) {
        memory->first_allocator = event->tracepoint;
        memory->first_allocation_ns = event->steady_ns;
    }
    memory->allocated_bytes += block.bytes;
    ((struct site *)block.site->record)->allocations++;
    heap_insert(&memory->heap, event, address, block);
}

static void count_free(struct memory *memory, uint64_t address, struct heap_block block)
{
    memory->frees += block.site != NULL;
    memory->unknown_frees += address != 0 && !block.site;
}

static void begin_reallocation(struct memory *memory, struct pending *pending,
                               const struct event *event, uint64_t address)
{
    pending->is_reallocating = true;
    pending->old_address = address;
    pending->old_block = heap_remove(&memory->heap, event, address);
}

static void end_reallocation(struct memory *memory, struct pending *pending,
                             const struct event *event, uint64_t address, struct heap_block block)
{
    if (address == 0 && pending->old_block.site)
        heap_insert(&memory->heap, event, pending->old_address, pending->old_block);
    else if (address != 0)
        count_free(memory, pending->old_address, pending->old_block);
    allocated(memory, event, address, block);
    pending->is_reallocating = false;
    pending->old_block.site = NULL;
}

static void feed_heap(struct memory *memory, struct pending *pending, const struct event *event,
                      int role, const struct value *values)
{
    uint64_t first = values[0].bits;
    if (role == ALLOCATE_ENTRY || role == ALLOCATE32_ENTRY) {
        pending->allocation = (struct heap_block){
            heap_site(&memory->heap,
                      role == ALLOCATE_ENTRY ? values[1].text : slice_of("(below 4 GB)")),
            first};
    } else if (role == ALLOCATE_EXIT) {
        allocated(memory, event, first, pending->allocation);
        pending->allocation.site = NULL;
    } else if (role == FREE) {
        count_free(memory, first, heap_remove(&memory->heap, event, first));
    } else if (role == PROBE_REALLOCATING ||
               (role == REALLOCATE_ENTRY && first != 0 && values[1].bits != 0)) {
        /* Reallocating from null or to zero has an allocation or a free of its own inside. */
        begin_reallocation(memory, pending, event, first);
        pending->new_bytes = role == REALLOCATE_ENTRY ? values[1].bits : 0;
    } else if (role == REALLOCATE_EXIT && pending->is_reallocating) {
        struct name *site =
            pending->old_block.site
                ? pending->old_block.site
                : heap_site(&memory->heap,
                            slice_of("(reallocated; first allocated before the trace)"));
        end_reallocation(memory, pending, event, first,
                         (struct heap_block){site, pending->new_bytes});
    } else if (role == PROBE_REALLOCATED) {
        end_reallocation(
            memory, pending, event, first,
            (struct heap_block){site_of_caller(memory, event, values[2].bits), values[1].bits});
    } else if (role == PROBE_ALLOCATED) {
        allocated(
            memory, event, first,
            (struct heap_block){site_of_caller(memory, event, values[2].bits), values[1].bits});
    }
}

static void count_virtual(struct memory *memory, enum operation operation, uint64_t bytes)
{
    memory->virtual_calls[operation] += bytes > 0;
    memory->virtual_bytes[operation] += (double)bytes;
}

static void feed_virtual(struct memory *memory, struct pending *pending, int role,
                         const struct value *values)
{
    if (role == VIRTUAL_ENTRY) {
        pending->virtual_bytes = values[1].bits;
    } else if (role <= DECOMMIT_EXIT) {
        /* Two return an address, and two a status. */
        bool gives_address = role == RESERVE_EXIT || role == COMMIT_EXIT;
        count_virtual(memory, (enum operation)(role - RESERVE_EXIT),
                      (values[0].bits != 0) == gives_address ? pending->virtual_bytes : 0);
        pending->virtual_bytes = 0;
    } else if (role == PROBE_MAPPED) {
        count_virtual(memory, RESERVE, values[1].bits);
        count_virtual(memory, COMMIT, values[2].bits != PROT_NONE ? values[1].bits : 0);
    } else if (role == PROBE_UNMAPPED || role == PROBE_REMAPPED) {
        count_virtual(memory, RELEASE, values[1].bits);
        count_virtual(memory, RESERVE, role == PROBE_REMAPPED ? values[3].bits : 0);
    } else if (role == PROBE_PROTECTED || values[2].bits == MADV_DONTNEED) {
        count_virtual(memory,
                      role == PROBE_PROTECTED && values[2].bits != PROT_NONE ? COMMIT : DECOMMIT,
                      values[1].bits);
    }
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    struct memory *memory = state;
    struct pending *pending = VECTOR_AT(memory->threads, event_thread(event)->index);
    if (role < VIRTUAL_ENTRY)
        feed_heap(memory, pending, event, role, values);
    else
        feed_virtual(memory, pending, role, values);
}

static void note_loss(void *state, const struct event *loss)
{
    struct memory *memory = state;
    *VECTOR_AT(memory->threads, event_thread(loss)->index) = (struct pending){0};
}

static unsigned doubts_about_role(const struct memory *memory, const struct scene *scene,
                                  enum role role)
{
    const char *component = memory->first_allocator->component->name;
    const struct watch *watch = watches;
    while (watch->component &&
           (watch->role != (int)role || strcmp(watch->component, component) != 0))
        watch++;
    unsigned doubts = 0;
    for (size_t i = 0; watch->component && i < scene->model->processes.count; i++) {
        struct question question = {scene->model->processes.items[i], watch->component, watch->id,
                                    .period = {memory->first_allocation_ns, INT64_MAX}};
        unsigned own = coverage_of(&scene->coverage, &question);
        doubts |= own & (DOUBT_NOT_LOADED | DOUBT_NOT_PROBED) ? 0 : own;
    }
    return doubts;
}

/* A block is live only if its free would have shown, on whichever thread. realloc frees too. */
static unsigned doubts_about_frees(const struct memory *memory, const struct scene *scene)
{
    return doubts_about_role(memory, scene, FREE) |
           doubts_about_role(memory, scene, PROBE_REALLOCATING);
}

static void add_live_blocks(const struct heap_blocks *heap, unsigned doubts,
                            struct section *section)
{
    static const struct column columns[] = {{"site", "Call site", UNIT_TEXT},
                                            {"blocks", "Blocks", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {0}};
    struct table *table = add_table(
        section, "live",
        doubts ? "With no free in the trace, by call site" : "Still live, by call site", columns);
    for (size_t i = 0; i < heap->sites.all.count; i++) {
        const struct site *site = heap->sites.all.items[i]->record;
        if (site->blocks > 0)
            ADD_ROW(table, TEXT(heap->sites.all.items[i]->text), NUMBER(site->blocks),
                    NUMBER(site->bytes));
    }
    sort_rows(table, 2);
    if (row_count(table) == 0 || doubts & (DOUBTS_NEVER_ON | DOUBT_NO_ARGUMENTS))
        return;
    const struct cell *top = row_at(table, 0);
    add_finding(section, NOTABLE + 10, "%s %s the most live memory: %s bytes in %s block%s.",
                top[0].text, doubts ? "may hold" : "holds",
                spelled(section, UNIT_COUNT, top[2].number),
                spelled(section, UNIT_COUNT, top[1].number), top[1].number == 1 ? "" : "s");
}

static void add_heap(struct memory *memory, const struct scene *scene, struct section *section)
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
    const struct heap_blocks *heap = &memory->heap;
    unsigned doubts = memory->allocations > 0 ? doubts_about_frees(memory, scene) : 0;
    bool has_frees = !(doubts & (DOUBTS_NEVER_ON | DOUBT_NO_ARGUMENTS));
    double unless_no_frees = has_frees ? 0 : NAN;
    if (memory->allocations > 0)
        ADD_ROW(add_record(section, "totals", totals),
                NUMBER((double)heap->blocks + unless_no_frees),
                NUMBER((double)heap->bytes + unless_no_frees),
                NUMBER((double)heap->peak_bytes + unless_no_frees),
                has_frees ? TIME(heap->peak_time_ns) : UNMEASURED, NUMBER(memory->allocations),
                NUMBER(memory->allocated_bytes), NUMBER((double)memory->frees + unless_no_frees),
                NUMBER((double)memory->unknown_frees + unless_no_frees));
    else if (section->has_data)
        add_note(section, "No allocation was recorded. Record with: %s", memory_report.option);
    add_live_blocks(heap, doubts, section);
    if (doubts)
        add_note(section,
                 "Frees may be missing, so blocks may look live that are not: %s. Record with: %s",
                 spelled_doubts(section, doubts), memory_report.option);
    if (has_frees)
        chart_take(add_chart(section, "Live memory", UNIT_BYTES), "live bytes",
                   &memory->heap.growth);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    static const char *const names[] = {"reserved", "released", "committed", "decommitted"};
    static const struct column columns[] = {{"operation", "Operation", UNIT_TEXT},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {0}};
    struct memory *memory = state;
    add_heap(memory, scene, section);
    struct table *table =
        add_table(section, "virtual", "Virtual memory, summed over the trace", columns);
    for (size_t i = 0; i < OPERATION_COUNT; i++) {
        if (memory->virtual_calls[i] > 0)
            ADD_ROW(table, TEXT(names[i]), NUMBER(memory->virtual_calls[i]),
                    NUMBER(memory->virtual_bytes[i]));
    }
}

static void release(void *state)
{
    struct memory *memory = state;
    heap_blocks_free(&memory->heap);
    for (size_t i = 0; i < memory->sites_by_place.count; i++)
        free(memory->sites_by_place.items[i].items);
    free(memory->sites_by_place.items);
    free(memory->threads.items);
}

const struct report memory_report = {
    .name = "memory",
    .title = "Memory",
    .watches = watches,
    .option = "maximal={omrport.322-329,omrport.333,omrport.353,omrport.374},output=FILE (or "
              "tdftrace run --probe mem)",
    .state_size = sizeof(struct memory),
    .feed = feed,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
