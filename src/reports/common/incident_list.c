#include "reports/common/incident_list.h"

#include "base/zone.h"

enum {
    SECONDS_SIZE = sizeof "YYYY-MM-DDTHH:MM:SS" - 1,
    MS_SIZE = sizeof ".mmm" - 1,
    NS_SIZE = sizeof ".nnnnnnnnn" - 1
};

void put_verdict_time(struct sink *out, const struct verdict *verdict, bool has_ms)
{
    const struct incident *incident = verdict->incident;
    has_ms &= verdict->moment != MOMENT_IN_DUMP_NAME;
    if (!incident->has_time)
        return;
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink whole = sink_over(buffer, sizeof buffer);
    (incident->time_is_local ? put_utc : put_zoned_time)(&whole, verdict->time_ns);
    struct slice text = sink_slice(&whole);
    sink_put(out, slice_first(text, SECONDS_SIZE + (has_ms ? MS_SIZE : 0)));
    sink_put(out, incident->time_is_local ? slice_of(" local")
                                          : slice_skip(text, SECONDS_SIZE + NS_SIZE));
}

/* The size of the folders that all the files are in. */
static size_t common_folder_size(const struct section *section)
{
    const char *first = section->verdicts.items[0].incident->file;
    size_t size = (size_t)(basename(first) - first);
    for (size_t i = 1; i < section->verdicts.count; i++) {
        while (size > 0 && (first[size - 1] != '/' ||
                            strncmp(first, section->verdicts.items[i].incident->file, size) != 0))
            size--;
    }
    /* Without the root, a path would pass for a relative one. */
    return size > 1 ? size : 0;
}

static void add_incident_table(struct section *section)
{
    static const struct column columns[] = {
        {"number", "#", UNIT_COUNT},
        {"time", "Time", UNIT_TEXT},
        {"pid", "Pid", UNIT_TEXT},
        {"cause", "Cause", UNIT_TEXT},
        {"certainty", "Certainty", UNIT_TEXT},
        {"headline", "In brief", UNIT_TEXT},
        {"file", "File", UNIT_TEXT},
        {0},
    };
    struct table *table = NULL;
    size_t folder_size = common_folder_size(section);
    for (size_t i = 0; i < section->verdicts.count; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        const struct incident *incident = verdict->incident;
        if (verdict_is_routine(verdict))
            continue;
        struct sink time = sink_growing();
        put_verdict_time(&time, verdict, false);
        struct sink brief = sink_growing();
        sink_text(&brief, verdict->headline);
        if (verdict->recurrence_of)
            sink_printf(&brief, ", as in %zu", number_of_verdict(section, verdict->recurrence_of));
        char pid[24];
        snprintf(pid, sizeof pid, "%ju", (uintmax_t)incident->life->pid);
        table = table ? table : add_table(section, "incidents", "Incidents", columns);
        ADD_ROW(table, NUMBER(i + 1), TEXT(incident->has_time ? sink_string(&time) : NULL),
                TEXT(incident->life->pid ? pid : NULL), TEXT(cause_name(verdict->cause)),
                TEXT(certainty_name(verdict->certainty)), TEXT(sink_string(&brief)),
                TEXT(incident->file + folder_size));
        sink_free(&time);
        sink_free(&brief);
    }
}

static void note_routine_endings(struct section *section)
{
    size_t normal = 0;
    size_t unknown = 0;
    for (size_t i = 0; i < section->verdicts.count; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        if (verdict_is_routine(verdict))
            *(verdict->cause == CAUSE_NONE ? &normal : &unknown) += 1;
    }
    if (normal > 0)
        add_note(section, "%s%zu process%s ended normally.",
                 normal == section->verdicts.count ? "All " : "", normal, normal == 1 ? "" : "es");
    if (unknown > 0)
        add_note(section,
                 "%zu process%s no recorded ending, as after _exit or a kill, or while still "
                 "running. 'tdftrace report verdict --all' lists each.",
                 unknown, unknown == 1 ? " has" : "es have");
}

void list_incidents(struct section *section)
{
    for (size_t i = 0; i < section->verdicts.count; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        if (cause_is_fault(verdict->cause) && !verdict->recurrence_of)
            add_finding(section, CAUSE_FOUND, "%s", verdict->text);
    }
    if (section->verdicts.count > 1) {
        add_incident_table(section);
        note_routine_endings(section);
    }
}
