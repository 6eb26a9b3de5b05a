#include "reports/waits/java_cpu.h"

#include "analysis/dump_names.h"
#include "reports/waits/java_phrases.h"

/* In percent of one CPU. */
#define IDLE_SHARE 0.1
#define FULL_SHARE 80

#define TELLING_CPUS 0.05
/* The totals are read a moment after the threads' own times, so they can be a little less. */
#define TOTALS_AGREEMENT 0.9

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
    bool is_whole; /* else it lacks threads that ended */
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

/* The JVM's own totals include threads that have ended, but a cut or old javacore lacks them. */
static void prefer_totals(struct cpu_sums *sums, const struct java_series *series)
{
    const struct javacore *first = series->dumps[0].javacore;
    const struct javacore *last = series->dumps[series->count - 1].javacore;
    double all_ns = (double)(last->cpu.all_ns - first->cpu.all_ns);
    if (first->cpu.all_ns == 0 || first->is_cut || last->is_cut ||
        all_ns < sums->all_ns * TOTALS_AGREEMENT || last->cpu.gc_ns < first->cpu.gc_ns ||
        last->cpu.jit_ns < first->cpu.jit_ns)
        return;
    sums->all_ns = all_ns;
    sums->gc_ns = (double)(last->cpu.gc_ns - first->cpu.gc_ns);
    sums->jit_ns = (double)(last->cpu.jit_ns - first->cpu.jit_ns);
    sums->is_whole = true;
}

static void put_part(struct sink *out, struct section *section, const struct cpu_sums *sums,
                     double part_ns)
{
    sink_text(out, spelled(section, UNIT_DURATION, part_ns));
    if (sums->is_whole)
        sink_printf(out, " (%s)", spelled(section, UNIT_PERCENT, 100 * part_ns / sums->all_ns));
}

static void add_cpu_finding(struct section *section, const struct java_series *series,
                            const struct cpu_sums *sums)
{
    double period_ns = (double)series->dumps[series->count - 1].time_ns;
    double top_share = sums->busiest ? cpu_share(sums->busiest->cpu) : 0;
    bool is_telling =
        top_share >= IDLE_SHARE || (sums->is_whole && sums->all_ns >= period_ns * TELLING_CPUS);
    if (period_ns < NS_PER_SECOND || !is_telling)
        return;
    struct sink text = sink_growing();
    sink_printf(&text, "In the %s between the javacores, threads used %s%s of CPU, with ",
                spelled(section, UNIT_DURATION, period_ns), sums->is_whole ? "" : "at least ",
                spelled(section, UNIT_DURATION, sums->all_ns));
    put_part(&text, section, sums, sums->gc_ns);
    sink_text(&text, " in GC threads and ");
    put_part(&text, section, sums, sums->jit_ns);
    sink_text(&text, " in JIT threads.");
    if (sums->busiest && top_share >= IDLE_SHARE) {
        sink_text(&text, " The busiest one listed was ");
        put_name(&text, sums->busiest->last->thread->name);
        sink_printf(&text, ", with %s.",
                    spelled(section, UNIT_DURATION, (double)sums->busiest->cpu.cpu_ns));
    }
    bool is_mostly_gc = sums->gc_ns > sums->all_ns / 2 && sums->gc_ns > period_ns / 2;
    add_finding(section, is_mostly_gc || top_share >= FULL_SHARE ? NOTABLE : REMARK, "%s%s",
                heading_of(section, series), keep_and_free(section, &text));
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
    if (series->count < 2)
        return;
    prefer_totals(&sums, series);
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
