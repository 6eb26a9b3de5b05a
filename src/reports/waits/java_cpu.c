#include "reports/waits/java_cpu.h"

#include "analysis/dump_names.h"
#include "reports/waits/java_phrases.h"

/* In percent of one CPU. */
#define IDLE_SHARE 0.1
#define FULL_SHARE 80

enum {
    CPU_COLUMN = 1
};

static bool is_last(const struct sighting *sighting)
{
    return sighting->career->last == sighting;
}

static const char *constant_method(const struct career *career)
{
    const struct java_thread *thread = career->last->thread;
    if (career->sightings < 2 || career->constant_depth == 0)
        return NULL;
    return thread->frames.items[thread->frames.count - career->constant_depth].method;
}

struct cpu_tables {
    struct table *totals;
    struct table *intervals;
    struct table *since_start;
};

static struct cpu_tables add_cpu_tables(struct section *section)
{
    static const struct column totals[] = {
        {"thread", "Thread", UNIT_TEXT},
        {"cpu", "CPU", UNIT_DURATION},
        {"period", "In", UNIT_DURATION},
        {"percent", "Of one CPU", UNIT_PERCENT},
        {"category", "Category", UNIT_TEXT},
        {"pid", "Pid", UNIT_TEXT},
        {"always_in", "Always busy in", UNIT_TEXT},
        {0},
    };
    static const struct column intervals[] = {
        {"thread", "Thread", UNIT_TEXT}, {"cpu", "CPU", UNIT_DURATION},
        {"period", "In", UNIT_DURATION}, {"percent", "Of one CPU", UNIT_PERCENT},
        {"file", "Up to", UNIT_TEXT},    {0},
    };
    static const struct column since_start[] = {
        {"thread", "Thread", UNIT_TEXT},
        {"cpu", "CPU", UNIT_DURATION},
        {"category", "Category", UNIT_TEXT},
        {"pid", "Pid", UNIT_TEXT},
        {0},
    };
    struct cpu_tables tables;
    tables.totals = add_table(section, "cpu", "CPU time between javacores", totals);
    tables.intervals =
        add_table(section, "cpu_intervals", "CPU time from one javacore to the next", intervals);
    tables.since_start =
        add_table(section, "cpu_since_start", "CPU time since each thread began", since_start);
    tables.intervals->is_detail = tables.since_start->is_detail = true;
    tables.intervals->shown_rows = 5;
    return tables;
}

static void add_rows(const struct cpu_tables *tables, const struct java_series *series,
                     const struct sighting *sighting, const char *pid)
{
    const struct java_thread *thread = sighting->thread;
    struct cpu_use total = sighting->career->cpu;
    if (is_last(sighting) && cpu_share(total) >= IDLE_SHARE)
        ADD_ROW(tables->totals, TEXT(thread->name), NUMBER(total.cpu_ns), NUMBER(total.period_ns),
                NUMBER(cpu_share(total)), TEXT(thread->category), TEXT(pid),
                TEXT(constant_method(sighting->career)));
    if (series->count > 2 && cpu_share(sighting->cpu) >= IDLE_SHARE)
        ADD_ROW(tables->intervals, TEXT(thread->name), NUMBER(sighting->cpu.cpu_ns),
                NUMBER(sighting->cpu.period_ns), NUMBER(cpu_share(sighting->cpu)),
                TEXT(name_in_path(sighting->dump->file)));
    if (series->count == 1 && thread->has_cpu_time)
        ADD_ROW(tables->since_start, TEXT(thread->name), NUMBER(thread->cpu_ns),
                TEXT(thread->category), TEXT(pid));
}

struct cpu_sums {
    double all_ns;
    double gc_ns;
    double jit_ns;
    const struct career *busiest;
};

static void add_to_sums(struct cpu_sums *sums, const struct sighting *sighting)
{
    struct slice category = slice_of(sighting->thread->category);
    double cpu_ns = (double)sighting->cpu.cpu_ns;
    sums->all_ns += cpu_ns;
    sums->gc_ns += slice_is(category, "GC") ? cpu_ns : 0;
    sums->jit_ns += slice_is(category, "JIT") ? cpu_ns : 0;
    if (sighting->career->cpu.cpu_ns > (sums->busiest ? sums->busiest->cpu.cpu_ns : 0))
        sums->busiest = sighting->career;
}

static void add_cpu_finding(struct section *section, const struct java_series *series,
                            const struct cpu_sums *sums)
{
    const struct career *busiest = sums->busiest;
    if (!busiest)
        return;
    double period_ns = (double)series->dumps[series->count - 1].time_ns;
    if (period_ns < NS_PER_SECOND || cpu_share(busiest->cpu) < IDLE_SHARE)
        return;
    bool is_mostly_gc = sums->gc_ns > sums->all_ns / 2 && sums->gc_ns > period_ns / 2;
    add_finding(
        section, is_mostly_gc || cpu_share(busiest->cpu) >= FULL_SHARE ? NOTABLE : REMARK,
        "%sIn the %s between the javacores, threads used at least %s of CPU, with %s in GC "
        "threads and %s in JIT threads. The busiest was \"%.120s\", with %s.",
        heading_of(section, series), spelled(section, UNIT_DURATION, period_ns),
        spelled(section, UNIT_DURATION, sums->all_ns), spelled(section, UNIT_DURATION, sums->gc_ns),
        spelled(section, UNIT_DURATION, sums->jit_ns), slice_of(busiest->last->thread->name).data,
        spelled(section, UNIT_DURATION, (double)busiest->cpu.cpu_ns));
}

static void report_series(struct section *section, const struct cpu_tables *tables,
                          const struct java_series *series)
{
    char pid[24];
    snprintf(pid, sizeof pid, "%ju", (uintmax_t)series->pid);
    struct cpu_sums sums = {0};
    for (const struct java_dump *dump = series->dumps; dump < series->dumps + series->count;
         dump++) {
        for (size_t i = 0; i < dump->javacore->threads.count; i++) {
            add_rows(tables, series, &dump->sightings[i], series->pid != 0 ? pid : NULL);
            add_to_sums(&sums, &dump->sightings[i]);
        }
    }
    add_cpu_finding(section, series, &sums);
}

void report_java_cpu(struct section *section, const struct java_series *all, size_t count)
{
    struct cpu_tables tables = add_cpu_tables(section);
    for (size_t i = 0; i < count; i++)
        report_series(section, &tables, &all[i]);
    sort_rows(tables.totals, CPU_COLUMN);
    sort_rows(tables.intervals, CPU_COLUMN);
    sort_rows(tables.since_start, CPU_COLUMN);
}
