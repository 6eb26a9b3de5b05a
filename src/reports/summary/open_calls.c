#include "reports/summary/open_calls.h"

#include "reports/common/open_functions.h"

enum {
    SHOWN_PER_THREAD = 8
};

struct listing {
    const struct scene *scene;
    struct table *table;
    size_t threads;
    const struct event *latest;
    unsigned doubts;   /* about the calls that are listed */
    uint64_t unlisted; /* calls whose exits were not on */
    unsigned unlisted_doubts;
    bool lacks_callers;
};

static void list_call(struct listing *listing, const struct call *call, const struct event *entry)
{
    struct section *section = listing->table->section;
    int64_t end_ns = census_process(&listing->scene->census, event_process(entry))->last_ns;
    ADD_ROW(listing->table, TEXT(thread_title(section, entry->writer)),
            NUMBER(elapsed_ns(entry->steady_ns, end_ns)), TEXT(call->name),
            TEXT(message_of(section, entry)));
    /* Healthy threads wait too, and the report on waits says which do not. */
    if (!is_of_wait_probe(entry->tracepoint) &&
        (!listing->latest || entry->steady_ns > listing->latest->steady_ns))
        listing->latest = entry;
}

static void list_thread(struct listing *listing, const struct thread *thread,
                        const kept_events *entries)
{
    const struct scene *scene = listing->scene;
    size_t count;
    const struct call *open = calls_still_open(scene->calls, thread, &count);
    size_t shown = 0;
    for (size_t depth = count; depth-- > 0;) {
        const struct call *call = &open[depth];
        unsigned doubts = coverage_of_exits(&scene->coverage, scene->calls, call->entry, thread,
                                            (struct period){call->start_ns, INT64_MAX});
        if (doubts & DOUBTS_NOT_ALWAYS_ON) {
            listing->unlisted++;
            listing->unlisted_doubts |= doubts & DOUBTS_NOT_ALWAYS_ON;
            continue;
        }
        listing->doubts |= doubts;
        listing->lacks_callers |= call_lacks_callers(call);
        if (shown++ < SHOWN_PER_THREAD)
            list_call(listing, call, &entries->items[depth].event);
        else
            listing->table->rows_left_out++;
    }
    listing->threads += shown > 0;
}

/* A JVM's own threads always wait inside some call, so beside a verdict that is no news. */
static bool is_inside_jvm(const struct event *entry)
{
    return component_is_of_jvm(entry->tracepoint->component) &&
           strcmp(entry->tracepoint->component->name, "mt") != 0;
}

static void note_limits(const struct listing *listing, struct section *section)
{
    const struct table *table = listing->table;
    if (table->rows_left_out > 0)
        add_note(
            section,
            "Of the %s open calls, only each thread's innermost %d are listed. SQL's spans has "
            "them all, where end_ns is null.",
            spelled(section, UNIT_COUNT, (double)(row_count(table) + table->rows_left_out)),
            SHOWN_PER_THREAD);
    if (listing->lacks_callers)
        add_note(section, "Outer functions whose Entry is not here are not counted among the open "
                          "calls.");
    if (listing->doubts)
        add_note(section, "The open calls may have had exits that are not here: %s.",
                 spelled_doubts(section, listing->doubts));
    if (listing->unlisted > 0)
        add_note(section,
                 "Calls without an exit (%s) are not listed as open, since their exits could not "
                 "show: %s.",
                 spelled(section, UNIT_COUNT, (double)listing->unlisted),
                 spelled_doubts(section, listing->unlisted_doubts));
}

void add_open_calls(const struct open_calls *calls, const struct scene *scene,
                    struct section *section)
{
    static const struct column columns[] = {{"thread", "Thread", UNIT_TEXT},
                                            {"open_for", "Open for at least", UNIT_DURATION},
                                            {"name", "Call", UNIT_TEXT},
                                            {"message", "Message", UNIT_TEXT},
                                            {0}};
    struct listing listing = {
        scene, .table = add_table(section, "open_calls",
                                  "Calls still open at the last event, innermost first", columns)};
    for (size_t i = 0; i < calls->entries.count; i++)
        list_thread(&listing, scene->model->threads.items[i], &calls->entries.items[i]);
    if (listing.latest && !(scene->has_verdicts && is_inside_jvm(listing.latest)))
        add_finding(section, NOTABLE,
                    "%zu thread%s %s inside a call at the end. The last one entered, on %s: %s",
                    listing.threads, listing.threads == 1 ? "" : "s",
                    listing.doubts ? "may have been" : (listing.threads == 1 ? "was" : "were"),
                    thread_title(section, listing.latest->writer),
                    message_of(section, listing.latest));
    note_limits(&listing, section);
    add_open_functions(scene, section);
}

void open_calls_free(struct open_calls *calls)
{
    for (size_t i = 0; i < calls->entries.count; i++)
        kept_events_free(&calls->entries.items[i]);
    free(calls->entries.items);
}
