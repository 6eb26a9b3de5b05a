#include "reports/waits/wait_sites.h"

#include "base/hash.h"
#include "reports/waits/process_columns.h"

struct wait_site {
    struct wait longest;
    size_t count;
    double total_ns; /* of those whose length is known */
    UT_hash_handle hh;
};

static void put_key(struct sink *key, struct wait wait)
{
    sink_printf(key, "%zu\n%s\n%s", wait.process ? wait.process->index + 1 : 0, wait.kind,
                wait.site);
    for (const char *const *frame = wait.frames; *frame; frame++) {
        sink_char(key, '\n');
        sink_text(key, *frame);
    }
}

void count_waits(struct wait_sites *sites, struct wait wait, size_t count, double total_ns)
{
    struct sink key = sink_growing();
    put_key(&key, wait);
    struct wait_site *site;
    HASH_FIND(hh, sites->all, key.begin, sink_size(&key), site);
    if (!site) {
        site = arena_allocate(&sites->arena, sizeof *site);
        site->longest = wait;
        const char *kept_key = arena_copy(&sites->arena, sink_slice(&key));
        HASH_ADD_KEYPTR(hh, sites->all, kept_key, sink_size(&key), site);
    }
    sink_free(&key);
    site->count += count;
    site->total_ns += total_ns;
    site->longest.length_ns = fmax(site->longest.length_ns, wait.length_ns);
}

void count_wait(struct wait_sites *sites, struct wait wait)
{
    count_waits(sites, wait, 1, isnan(wait.length_ns) ? 0 : wait.length_ns);
}

static int by_weight(const struct wait_site *a, const struct wait_site *b)
{
    int order = COMPARE(b->total_ns, a->total_ns);
    order = order ? order : COMPARE(b->count, a->count);
    return order ? order : strcmp(a->longest.site, b->longest.site);
}

static struct table *add_wait_table(struct section *section, bool names_processes)
{
    static const struct column columns[] = {
        PROCESS_COLUMNS,
        {"kind", "Kind", UNIT_TEXT},
        {"count", "Waits", UNIT_COUNT},
        {"total", "Total", UNIT_DURATION},
        {"max", "Longest", UNIT_DURATION},
        {"site", "Site", UNIT_TEXT},
        {"frames", "Stack", UNIT_FRAMES},
        {0},
    };
    struct table *table = add_table(section, "waits", "Where threads waited",
                                    names_processes ? columns : columns + PROCESS_COLUMN_COUNT);
    table->shown_rows = 5;
    return table;
}

struct table *move_waits_to_table(struct section *section, struct wait_sites *sites)
{
    struct table *table = add_wait_table(section, sites->names_processes);
    HASH_SORT(sites->all, by_weight);
    for (const struct wait_site *site = sites->all; site; site = site->hh.next) {
        const struct wait *longest = &site->longest;
        const struct cell cells[] = {TEXT(longest->kind),
                                     NUMBER(site->count),
                                     isnan(longest->length_ns) ? UNMEASURED
                                                               : NUMBER(site->total_ns),
                                     NUMBER(longest->length_ns),
                                     TEXT(longest->site),
                                     FRAMES(longest->frames)};
        add_row_of_process(table, longest->process, cells);
    }
    HASH_CLEAR(hh, sites->all);
    arena_free(&sites->arena);
    return table;
}
