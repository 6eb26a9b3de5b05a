#include "reports/memory/mapping_sites.h"

#include "model/stack.h"
#include "reports/memory/climbs.h"
#include "reports/memory/heap_ledgers.h"
#include "reports/memory/trends.h"

enum {
    LARGE_BYTES = 1 << 20
};

struct mapping_site {
    struct range_owner owner; /* first, so that it leads back to the site */
    struct heap_row row;      /* its blocks are the calls that added to it */
    struct heap_climb climb;
    int64_t last_call_ns;
    const struct process *process;
    const struct code_place *caller;
};

struct holder {
    const char *name;
    uint64_t bytes;
    struct judged_trend judged;
    bool has_gaps;
};

static void put_caller(struct sink *out, const struct code_place *caller)
{
    if (!caller) {
        sink_text(out, "(caller not recorded)");
        return;
    }
    struct frame frame = frame_at(caller);
    put_frame(out, &frame);
}

struct range_owner *mapping_site_at(struct mapping_sites *sites, const struct process *process,
                                    const struct code_place *caller)
{
    /* By name, since a compiler may make several calls of one line. */
    char buffer[1024];
    struct sink key = sink_over(buffer, sizeof buffer);
    sink_put(&key, BYTES_OF(process->index));
    put_caller(&key, caller);
    sites->by_caller.record_size = sizeof(struct mapping_site);
    struct mapping_site *site = name_table_find(&sites->by_caller, sink_slice(&key))->record;
    site->process = process;
    site->caller = caller;
    return &site->owner;
}

void note_mapping(struct range_owner *owner, int64_t steady_ns)
{
    struct mapping_site *site = (struct mapping_site *)owner;
    site->row.blocks += owner->committed > site->row.bytes;
    site->row.bytes = owner->committed;
    site->last_call_ns = steady_ns;
    note_rise(&site->row, &site->climb, steady_ns);
}

/* By process. The caller frees them. */
static struct heap_times *find_times(const struct mapping_sites *sites,
                                     const struct heap_record *record, const struct scene *scene)
{
    struct heap_times *all_times = allocate(record->images.count + 1, sizeof *all_times);
    for (size_t i = 0; i < record->images.count; i++) {
        const struct image *image = &record->images.items[i];
        if (image->process)
            all_times[i] = (struct heap_times){image->first_event_ns, image->last_allocation_ns,
                                               covered_until_ns(scene, image->process)};
    }
    for (size_t i = 0; i < sites->by_caller.all.count; i++) {
        const struct mapping_site *site = sites->by_caller.all.items[i]->record;
        struct heap_times *times = &all_times[site->process->index];
        if (site->last_call_ns > times->last_allocation_ns)
            times->last_allocation_ns = site->last_call_ns;
    }
    return all_times;
}

static struct holder holder_of(const struct mapping_site *site, const struct heap_times *times,
                               const struct scene *scene, struct section *section)
{
    struct sink name = sink_growing();
    put_caller(&name, site->caller);
    struct heap_row row = site->row;
    row.bytes = site->owner.committed;
    struct holder holder = {keep_and_free(section, &name), row.bytes,
                            judge_trend(&row, &site->climb, times),
                            has_outlived_events(scene, site->process)};
    /* Mappings have no ledger, and without the early events a level seems to rise from nothing. */
    if (holder.has_gaps)
        holder.judged.trend = TREND_UNCLEAR;
    return holder;
}

/* The heap's findings say better who holds that memory. */
static bool is_the_heaps(const struct mapping_site *site, const struct heap_record *record)
{
    return record->heap.allocations > 0 && site->caller &&
           (is_in_object(site->caller, "libjemalloc") ||
            is_in_object(site->caller, "libtcmalloc") || is_in_object(site->caller, "libmimalloc"));
}

/* The heap's findings quote the first row of these tables. */
static double quoted_bytes(const struct section *section, const char *key, const char *trend)
{
    const struct table *table = find_table(section, key);
    if (!table || row_count(table) == 0 || (trend && strcmp(row_at(table, 0)->text, trend) != 0))
        return 0;
    return row_at(table, 0)[2].number;
}

static int importance_of(const struct holder *holder, const struct section *section)
{
    double bytes = (double)holder->bytes;
    if (holder->judged.trend != TREND_GROWING && bytes <= quoted_bytes(section, "live", NULL))
        return HEAP_HOLDER_IMPORTANCE - 1;
    bool passes_growth = bytes > quoted_bytes(section, "trends", trend_name(TREND_GROWING));
    return HEAP_GROWTH_IMPORTANCE + (passes_growth ? 1 : -1);
}

static void add_findings(const struct holder *growing, const struct holder *largest,
                         struct section *section)
{
    if (growing->bytes > 0)
        add_finding(section, importance_of(growing, section),
                    "Mapped memory kept growing for %s at %s, which still has %s mapped.",
                    spelled(section, UNIT_DURATION,
                            (double)elapsed_ns(growing->judged.from_ns, growing->judged.until_ns)),
                    growing->name, spelled(section, UNIT_BYTES, (double)growing->bytes));
    if (largest->bytes >= LARGE_BYTES && largest->bytes > growing->bytes)
        add_finding(section, importance_of(largest, section), "%s %s the most mapped memory: %s%s.",
                    largest->name, largest->has_gaps ? "may hold" : "holds",
                    spelled(section, UNIT_BYTES, (double)largest->bytes),
                    largest->has_gaps ? " in the events that remain" : "");
}

void add_mapping_sites(const struct mapping_sites *sites, const struct heap_record *record,
                       const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"site", "Call site", UNIT_TEXT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {"trend", "Trend", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "mappings", "Still mapped, by call site", columns);
    struct heap_times *all_times = find_times(sites, record, scene);
    struct holder growing = {0};
    struct holder largest = {0};
    for (size_t i = 0; i < sites->by_caller.all.count; i++) {
        const struct mapping_site *site = sites->by_caller.all.items[i]->record;
        if (site->owner.committed == 0)
            continue;
        struct holder holder = holder_of(site, &all_times[site->process->index], scene, section);
        ADD_ROW(table, TEXT(holder.name), NUMBER(holder.bytes),
                TEXT(trend_name(holder.judged.trend)));
        if (is_the_heaps(site, record))
            continue;
        if (holder.judged.trend == TREND_GROWING && holder.bytes > growing.bytes)
            growing = holder;
        if (holder.bytes > largest.bytes)
            largest = holder;
    }
    free(all_times);
    sort_rows(table, 1);
    add_findings(&growing, &largest, section);
}

void mapping_sites_free(struct mapping_sites *sites)
{
    name_table_free(&sites->by_caller);
}
