#include "compat/traceformat/statistics.h"

#include "analysis/census.h"
#include "base/escape.h"
#include "model/names.h"

struct row {
    uint64_t bytes;
    uint64_t hits;
    int level;
};

static const struct row *row_of(const void *item)
{
    return (*(struct name *const *)item)->record;
}

static int by_bytes(const void *a, const void *b)
{
    return COMPARE(row_of(a)->bytes, row_of(b)->bytes);
}

static int by_hits(const void *a, const void *b)
{
    return COMPARE(row_of(a)->hits, row_of(b)->hits);
}

/* Returns the width of the name with its colon. */
static int add(struct name_table *table, const char *text, const struct tracepoint_tally *counted)
{
    struct sink label = sink_growing();
    escape_for_terminal(&label, slice_of(text));
    sink_char(&label, ':');
    struct name *name = name_table_find(table, sink_slice(&label));
    sink_free(&label);
    struct row *row = name->record;
    row->bytes += counted->tally.bytes;
    row->hits += counted->tally.events;
    row->level = counted->tracepoint->definition ? counted->tracepoint->definition->level : -1;
    return (int)name->size;
}

static void print_tables(struct name_table *components, struct name_table *tracepoints, int width,
                         uint64_t total)
{
    puts("Component totals (bytes)");
    VECTOR_SORT(components->all, by_bytes);
    for (struct name **name = components->all.items;
         name < components->all.items + components->all.count; name++)
        printf("%-*s %ju\n", width, (*name)->text, (uintmax_t)row_of(name)->bytes);
    printf("Total bytes: %ju\n\nTrace point counts:\n", (uintmax_t)total);

    struct name **end = tracepoints->all.items + tracepoints->all.count;
    VECTOR_SORT(tracepoints->all, by_hits);
    for (struct name **name = tracepoints->all.items; name < end; name++)
        printf("%-*s %ju (level %d)\n", width, (*name)->text, (uintmax_t)row_of(name)->hits,
               row_of(name)->level);
    puts("\nTrace point totals (bytes):");
    VECTOR_SORT(tracepoints->all, by_bytes);
    for (struct name **name = tracepoints->all.items; name < end; name++) {
        const struct row *row = row_of(name);
        printf("%-*s %ju (%.2f%%, level %d, hit count %ju)\n", width, (*name)->text,
               (uintmax_t)row->bytes, 100 * (double)row->bytes / (double)total, row->level,
               (uintmax_t)row->hits);
    }
}

void print_statistics(struct trace *trace, const struct filter *filter)
{
    struct census census = {0};
    struct name_table components = {.record_size = sizeof(struct row)};
    struct name_table tracepoints = components;
    int width = 0;
    census_take(&census, trace, filter);
    for (size_t i = 0; i < census.tracepoints.count; i++) {
        const struct tracepoint_tally *counted = &census.tracepoints.items[i];
        if (!counted->tracepoint)
            continue;
        add(&components, counted->tracepoint->component->name, counted);
        int size = add(&tracepoints, counted->tracepoint->label, counted);
        width = size > width ? size : width;
    }
    if (census.total.events > 0)
        print_tables(&components, &tracepoints, width, census.total.bytes);
    name_table_free(&components);
    name_table_free(&tracepoints);
    census_free(&census);
}
