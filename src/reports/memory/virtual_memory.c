#include "reports/memory/virtual_memory.h"

#include "analysis/tracepoint_ids.h"
#include "model/places.h"

#include <sys/mman.h>

enum {
    USUAL_PAGE = 4096,
    USUAL_HUGE_PAGE = 2 << 20
};

/* What the event before a munmap or an mremap has said. */
struct mapping_call {
    bool is_known;
    uint64_t serial; /* what is mapped after it is another thread's, in the room that it made */
    uint64_t flags;
    const struct code_place *caller; /* of an mmap too; null if it was not recorded */
};

void virtual_count(struct virtual_memory *memory, enum virtual_operation operation, uint64_t bytes)
{
    memory->calls[operation] += bytes > 0;
    memory->bytes[operation] += (double)bytes;
}

static uint64_t page_size_for(const struct virtual_memory *memory, uint64_t flags)
{
    uint64_t shift = flags >> MAP_HUGE_SHIFT & MAP_HUGE_MASK;
    if (flags & MAP_HUGETLB)
        return shift ? UINT64_C(1) << shift : USUAL_HUGE_PAGE;
    return memory->page_size ? memory->page_size : USUAL_PAGE;
}

/* `values` are an address and a size, which the kernel rounds up to whole pages. */
static struct address_range range_of(const struct value *values, uint64_t page_size)
{
    uint64_t start = values[0].bits;
    uint64_t end = start + values[1].bits + (page_size - values[1].bits % page_size) % page_size;
    return (struct address_range){start, end > start ? end : start, .serial = UINT64_MAX};
}

static uint64_t size_of(struct address_range range)
{
    return range.end - range.start;
}

/* `found.mapped` bytes now have the state `is_committed`. */
static void count_commit(struct virtual_memory *memory, struct found_bytes found, bool is_committed)
{
    if (is_committed)
        virtual_count(memory, COMMIT, found.mapped - found.committed);
    else
        virtual_count(memory, DECOMMIT, found.committed);
}

static void map(struct virtual_memory *memory, mapped_ranges *ranges, const struct value *values,
                struct range_owner *owner)
{
    uint64_t flags = values[3].bits;
    struct address_range range = range_of(values, page_size_for(memory, flags));
    range.serial = ++memory->serial;
    range.owner = owner;
    range.is_committed = values[2].bits != PROT_NONE;
    struct found_bytes found = ranges_map(ranges, range);
    /* The kernel found the range free, so its munmap is not recorded yet, or never will be. */
    if (!(flags & MAP_FIXED) || flags & MAP_FIXED_NOREPLACE) {
        virtual_count(memory, RELEASE, found.mapped);
        found = (struct found_bytes){0};
    }
    virtual_count(memory, RESERVE, size_of(range) - found.mapped);
    count_commit(memory, (struct found_bytes){size_of(range), found.committed}, range.is_committed);
}

static void unmap(struct virtual_memory *memory, mapped_ranges *ranges, struct address_range range,
                  struct mapping_call call)
{
    range.serial = call.is_known ? call.serial : UINT64_MAX;
    uint64_t released = ranges_unmap(ranges, range).mapped;
    virtual_count(memory, RELEASE, released);
    if (range.serial >= memory->serial)
        virtual_count(memory, UNMAP_UNKNOWN, size_of(range) - released);
}

/* It releases the old range and reserves the new one, even where they overlap. */
static void remap(struct virtual_memory *memory, mapped_ranges *ranges, const struct value *values,
                  struct mapping_call call, struct range_owner *owner)
{
    struct address_range old = range_of(values, page_size_for(memory, 0));
    struct address_range range = range_of(values + 2, page_size_for(memory, 0));
    old.serial = call.is_known ? call.serial : UINT64_MAX;
    struct found_bytes moved = ranges_unmap(ranges, old);
    range.serial = ++memory->serial;
    range.owner = owner;
    /* The kernel moves only what has one protection throughout. */
    range.is_committed = moved.committed > 0 || moved.mapped == 0;
    if (call.flags & MREMAP_DONTUNMAP && moved.mapped > 0) {
        ranges_map(ranges, (struct address_range){old.start, old.end, range.serial,
                                                  range.is_committed, owner});
        moved = (struct found_bytes){0};
    }
    virtual_count(memory, RELEASE, moved.mapped + ranges_map(ranges, range).mapped);
    virtual_count(memory, RESERVE, size_of(range));
    if (range.is_committed && size_of(range) > moved.committed)
        virtual_count(memory, COMMIT, size_of(range) - moved.committed);
}

static void commit(struct virtual_memory *memory, mapped_ranges *ranges, struct address_range range,
                   bool is_committed)
{
    range.is_committed = is_committed;
    count_commit(memory, ranges_commit(ranges, range), is_committed);
}

void virtual_feed(struct virtual_memory *memory, const struct event *event,
                  const struct value *values)
{
    enum probe_vmem_id kind = event->tracepoint->id;
    if (kind == VMEM_PAGES) {
        memory->page_size = values[0].bits;
        return;
    }
    mapped_ranges *ranges = VECTOR_AT(memory->mapped, event_process(event)->index);
    struct mapping_call *call = VECTOR_AT(memory->under_way, event_thread(event)->index);
    if (kind == VMEM_CALLER) {
        call->caller = event_code_place(event, (struct code_address){values[0].bits, true});
        return;
    }
    struct address_range range = range_of(values, page_size_for(memory, 0));
    struct range_owner *owner = NULL;
    if (kind == VMEM_MAPPED || kind == VMEM_REMAPPED)
        owner = mapping_site_at(&memory->sites, event_process(event), call->caller);
    else if (kind == VMEM_PROTECTED && values[2].bits != PROT_NONE)
        owner = ranges_owner_from(ranges, range.start);
    if (kind == VMEM_MAPPED)
        map(memory, ranges, values, owner);
    else if (kind == VMEM_UNMAPPED)
        unmap(memory, ranges, range, *call);
    else if (kind == VMEM_REMAPPED)
        remap(memory, ranges, values, *call, owner);
    else if (kind == VMEM_PROTECTED)
        commit(memory, ranges, range, values[2].bits != PROT_NONE);
    else if (kind == VMEM_ADVISED && values[2].bits == MADV_DONTNEED)
        commit(memory, ranges, range, false);
    if (owner)
        note_mapping(owner, event->steady_ns);
    *call = (struct mapping_call){kind == VMEM_UNMAPPING || kind == VMEM_REMAPPING, memory->serial,
                                  kind == VMEM_REMAPPING ? values[2].bits : 0, NULL};
}

void virtual_note_loss(struct virtual_memory *memory, const struct event *loss)
{
    *VECTOR_AT(memory->under_way, event_thread(loss)->index) = (struct mapping_call){0};
}

void virtual_end_process(struct virtual_memory *memory, const struct process *process)
{
    mapped_ranges *ranges = VECTOR_AT(memory->mapped, process->index);
    struct address_range all = {0, UINT64_MAX, .serial = UINT64_MAX};
    virtual_count(memory, RELEASE, ranges_unmap(ranges, all).mapped);
}

void add_virtual_memory(const struct virtual_memory *memory, struct section *section)
{
    static const char *const names[] = {"reserved", "released", "committed", "decommitted",
                                        "unmapped, but not seen mapped"};
    static const struct column columns[] = {{"operation", "Operation", UNIT_TEXT},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {0}};
    struct table *table =
        add_table(section, "virtual", "Virtual memory, summed over the trace", columns);
    for (size_t i = 0; i < VIRTUAL_OPERATION_COUNT; i++) {
        if (memory->calls[i] > 0)
            ADD_ROW(table, TEXT(names[i]), NUMBER(memory->calls[i]), NUMBER(memory->bytes[i]));
    }
}

void virtual_memory_free(struct virtual_memory *memory)
{
    for (size_t i = 0; i < memory->mapped.count; i++)
        free(memory->mapped.items[i].items);
    mapping_sites_free(&memory->sites);
    free(memory->mapped.items);
    free(memory->under_way.items);
}
