/* How long the collector paused, and why the heap is full. */
#include "reports/gc/findings.h"
#include "reports/gc/pressure.h"
#include "reports/gc/share.h"
#include "reports/gc/tables.h"
#include "reports/gc/words.h"

/* What the histories of all JVMs add up to. */
struct totals {
    gc_pause_list pauses;
    gc_incidental_list incidentals;
    size_t pausing_jvms;
    struct gc_share share; /* of the last of those */
    unsigned doubts;
    bool has_logs;
    bool has_listed_refusals;
    bool has_local_times;
    bool has_unused_traces;
    bool ends_in_pause;
    size_t unfinished_pauses;
    bool counts_kickoffs;
    bool lacks_kickoffs;
};

static void note_strays(struct section *section, const gc_pause_list *strays)
{
    double longest_ns = 0;
    for (size_t i = 0; i < strays->count; i++)
        longest_ns = fmax(longest_ns, (double)strays->items[i].longest_ns);
    add_note(section,
             "These are the pauses in the exception buffer, which has them all for its period. "
             "Thread buffers hold %zu, some by chance from earlier; the longest took %s.",
             strays->count, spelled(section, UNIT_DURATION, longest_ns));
}

static void add_jvm(struct totals *totals, struct section *section, const struct scene *scene,
                    const struct life *life)
{
    struct gc_history history = gc_history_of(scene, life);
    for (size_t i = 0; i < history.pauses.count; i++)
        VECTOR_APPEND(totals->pauses, history.pauses.items[i]);
    for (size_t i = 0; i < history.incidentals.count; i++)
        VECTOR_APPEND(totals->incidentals, history.incidentals.items[i]);
    totals->doubts |= history.doubts;
    totals->has_logs |= history.has_logs;
    totals->has_local_times |= history.has_local_times;
    totals->has_unused_traces |= history.has_unused_traces;
    totals->ends_in_pause |= history.ends_in_pause;
    totals->unfinished_pauses += history.unfinished_pauses;
    totals->counts_kickoffs |= history.counts_kickoffs;
    if (history.pauses.count > 0) {
        totals->lacks_kickoffs |= !history.counts_kickoffs;
        totals->pausing_jvms++;
        totals->share = gc_share_of(&history);
    }
    listed_refusal_list listed = refusals_only_in_javacores(section, life, &history);
    for (size_t i = 0; i < listed.count; i++)
        VECTOR_APPEND(totals->incidentals, listed.items[i].refusal);
    totals->has_listed_refusals |= listed.count > 0;
    add_jvm_findings(section, scene, &history, &listed);
    free(listed.items);
    if (history.stray_pauses && scene->incidents.lives.count == 1)
        note_strays(section, history.stray_pauses);
    gc_history_free(&history);
}

static void note_share(struct section *section, const struct totals *totals)
{
    if (totals->pausing_jvms > 1) {
        add_note(section, "There is no share, since the pauses are those of several processes.");
        return;
    }
    if (totals->doubts)
        add_note(section, "There is no share, since pauses may be missing: %s.",
                 spelled_doubts(section, totals->doubts));
    else if (totals->pauses.count == 1)
        add_note(section, "There is no share, since one pause does not show how often they come.");
    if (totals->share.dumping_ns > 0)
        add_note(section, "The period and the share leave out %s spent writing dumps.",
                 spelled(section, UNIT_DURATION, totals->share.dumping_ns));
    if (totals->share.may_hold_dumps)
        add_note(section, "A log does not show dumps, so the share may be too low. With the Snap, "
                          "the time spent writing them is left out.");
    if (totals->share.unkept_ns > 0)
        add_note(section,
                 "No file covers %s between the first pause and the last. The period and the share "
                 "leave that out, and its pauses are not counted.",
                 spelled(section, UNIT_DURATION, totals->share.unkept_ns));
}

static void note_sources(struct section *section, const struct totals *totals)
{
    if (totals->ends_in_pause)
        add_note(section, "A collection had not ended when the trace did; it is not counted.");
    if (totals->unfinished_pauses > 0)
        add_note(section,
                 "The log lacks the end of %zu pause%s, which only a trace can then count.",
                 totals->unfinished_pauses, totals->unfinished_pauses == 1 ? "" : "s");
    if (totals->has_local_times)
        add_note(section, "A verbose GC log has local times, and no file gives their zone. They "
                          "are shown as if they were UTC.");
    if (totals->has_unused_traces)
        add_note(section, "So the trace's pauses cannot be placed among the log's, and are left "
                          "out. Name the trace alone to see them.");
}

static const char *name_of_source(double logged, double count)
{
    if (logged == count)
        return "verbose GC log";
    return logged > 0 ? "verbose GC log and trace" : "trace";
}

static void note_lack_of_pauses(struct section *section, const struct totals *totals)
{
    if (totals->has_logs)
        add_note(section, "The verbose GC log holds no whole pause.");
    else if (totals->has_listed_refusals)
        add_note(section,
                 "A javacore has only the collector's last few events, so no pause is counted "
                 "from it. " HOW_TO_LOG);
    else if (section->has_data)
        add_note(section, "The trace holds no whole pause. Record with: %s", gc_report.option);
}

static void add_pauses(struct section *section, const struct totals *totals)
{
    static const struct column columns[] = {{"count", "Pauses", UNIT_COUNT},
                                            {"total", "In all", UNIT_DURATION},
                                            {"max", "Longest", UNIT_DURATION},
                                            {"period", "Since the first", UNIT_DURATION},
                                            {"share", "Share of that time", UNIT_PERCENT},
                                            {"source", "Counted from", UNIT_TEXT},
                                            {0}};
    struct table *record = add_record(section, "pauses", columns);
    double count = 0;
    double logged = 0;
    double total_ns = 0;
    double longest_ns = 0;
    for (size_t i = 0; i < totals->pauses.count; i++) {
        const struct gc_pause *pause = &totals->pauses.items[i];
        count += pause->count;
        logged += pause->start.line != 0 ? pause->count : 0;
        total_ns += (double)pause->length_ns;
        longest_ns = fmax(longest_ns, (double)pause->longest_ns);
    }
    if (count == 0) {
        ADD_ROW(record, UNMEASURED, UNMEASURED, UNMEASURED, UNMEASURED, UNMEASURED, TEXT(NULL));
        note_lack_of_pauses(section, totals);
        return;
    }
    struct gc_share share = totals->pausing_jvms == 1
                                ? totals->share
                                : (struct gc_share){.period_ns = NAN, .percent = NAN};
    ADD_ROW(record, NUMBER(count), NUMBER(total_ns), NUMBER(longest_ns), NUMBER(share.period_ns),
            NUMBER(share.percent), TEXT(name_of_source(logged, count)));
    note_share(section, totals);
    if (logged > 0 && logged < count)
        add_note(section, "Of the pauses, %s are from traces, for times that no log covers.",
                 spelled(section, UNIT_COUNT, count - logged));
    bool is_worrying = longest_ns > (double)NS_PER_SECOND || (share.percent > 20 && count > 2);
    int importance = is_worrying ? WORRYING : NOTABLE + 1;
    const char *total = spelled(section, UNIT_DURATION, total_ns);
    if (count == 1)
        add_finding(section, importance, "The collector paused once, for %s.", total);
    else
        add_finding(section, importance,
                    "The collector paused %s times, for %s in all; the longest took %s.",
                    spelled(section, UNIT_COUNT, count), total,
                    spelled(section, UNIT_DURATION, longest_ns));
}

static void add_kickoffs(struct section *section, const struct totals *totals)
{
    static const struct column columns[] = {{"kickoffs", "Concurrent kickoffs", UNIT_COUNT}, {0}};
    size_t count = 0;
    size_t traced = 0;
    for (size_t i = 0; i < totals->incidentals.count; i++) {
        const struct gc_incidental *incidental = &totals->incidentals.items[i];
        count += incidental->what == GC_KICKED_OFF;
        traced += incidental->what == GC_KICKED_OFF && incidental->place.line == 0;
    }
    size_t traced_stops = 0;
    for (size_t i = 0; i < totals->pauses.count; i++) {
        const struct gc_pause *pause = &totals->pauses.items[i];
        traced_stops += pause->cause == GC_CONCURRENT_KICKOFF && pause->start.line == 0;
    }
    bool is_known = totals->counts_kickoffs && !totals->lacks_kickoffs;
    ADD_ROW(add_record(section, "concurrent", columns), is_known ? NUMBER(count) : UNMEASURED);
    if (totals->lacks_kickoffs)
        add_note(section, "Concurrent kickoffs were not traced, so their brief pauses are not "
                          "counted either. Record with: maximal=j9mm.69");
    else if (traced > traced_stops)
        add_note(section,
                 "A kickoff normally pauses the program for some microseconds. For %zu of them the "
                 "trace has no such pause, so none is counted.",
                 traced - traced_stops);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    (void)state;
    struct totals totals = {0};
    section->has_data |= scene->model->gc_logs.count > 0;
    for (size_t i = 0; i < scene->incidents.lives.count; i++) {
        const struct life *life = scene->incidents.lives.items[i];
        if (section->has_data || life->javacores.count > 0)
            add_jvm(&totals, section, scene, life);
    }
    section->has_data |= totals.has_listed_refusals;
    if (totals.pausing_jvms > 1)
        VECTOR_SORT(totals.pauses, by_gc_place);
    add_pauses(section, &totals);
    add_kickoffs(section, &totals);
    note_sources(section, &totals);
    add_pause_tables(section, &totals.pauses, &totals.incidentals);
    add_pressure_tables(section, &totals.incidentals, totals.has_logs);
    add_gc_charts(section, &totals.pauses);
    free(totals.pauses.items);
    free(totals.incidentals.items);
}

const struct report gc_report = {
    .name = "gc",
    .title = "Garbage collection",
    .watches = gc_watches,
    .option = "maximal=j9mm{level1},exception=j9mm{gclogger}",
    .state_size = sizeof(struct gc_traces),
    .wants_repeats = true,
    .start = gc_traces_start,
    .feed = gc_traces_feed,
    .feed_copy = gc_traces_feed_copy,
    .wants_unwatched = is_stop_or_dump,
    .feed_unwatched = gc_traces_feed_stop_or_dump,
    .note_loss = gc_traces_note_loss,
    .end = gc_traces_end,
    .finish = finish,
    .release = gc_traces_release,
};
