#include "reports/common/caveats.h"

#include "reader/warnings.h"

void note_shortfall(struct section *section, const struct report *report,
                    const struct shortfall *shortfall)
{
    if (shortfall->minimal > 0)
        add_note(section,
                 "No arguments were recorded for %s events (minimal trace), so they cannot be "
                 "used. Record with: %s",
                 spelled(section, UNIT_COUNT, (double)shortfall->minimal), report->option);
    if (shortfall->misfits > 0)
        add_note(section,
                 "%s events, among them %s, are left out: their arguments are not as expected, so "
                 "the definitions are probably from another build.",
                 spelled(section, UNIT_COUNT, (double)shortfall->misfits), shortfall->misfit_label);
}

static bool lacks_definitions(const struct model *model, const char *name)
{
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct component *component = process_component(model->processes.items[i], name);
        if (!component)
            continue;
        /* Our own table has all that reports need, and little else. */
        if (!component->module || (component->lacks_definitions && !component->module->is_known))
            return true;
    }
    return false;
}

/* A module that was there and off explains more than one that was not, and one that was on most. */
static int relevance_of(unsigned doubts)
{
    if (doubts & (DOUBT_NOT_LOADED | DOUBT_NOT_PROBED))
        return 0;
    return doubts & DOUBTS_NEVER_ON ? 1 : 2;
}

void explain_absence(struct section *section, const struct report *report,
                     const struct scene *scene)
{
    unsigned doubts = DOUBT_NOT_LOADED;
    for (const struct watch *watch = report->watches; watch->component; watch++) {
        if (watch > report->watches && strcmp(watch->component, watch[-1].component) == 0)
            continue;
        if (lacks_definitions(scene->model, watch->component)) {
            add_note(section,
                     "The events that this report needs have no definitions; give them with "
                     "--defs. Record with: %s",
                     report->option);
            return;
        }
        unsigned own = coverage_of_tracepoint(&scene->coverage, watch->component,
                                              watch->id == ANY_ID ? 0 : watch->id);
        doubts = relevance_of(own) > relevance_of(doubts) ? own : doubts;
    }
    /* It takes events of any component, and those may have been on. */
    unsigned gaps = coverage_of_trace(&scene->coverage) & DOUBTS_OF_COUNT;
    if (report->needs_no_watch && relevance_of(doubts) == 0 && gaps)
        doubts = gaps;
    /* Damage may also have taken the record of what was on. */
    if ((coverage_of_trace(&scene->coverage) & DOUBT_DAMAGED) && !(doubts & DOUBT_OFF))
        add_note(section,
                 "The trace has none of the events that this report needs, but the file is "
                 "damaged, and they may have been in that part.");
    else if (doubts & (DOUBT_NOT_LOADED | DOUBT_PROBABLY_OFF))
        add_note(section,
                 "The trace has none of the events that this report needs. Record with: %s",
                 report->option);
    else if (doubts & DOUBT_OFF)
        add_note(section, "The tracepoints that this report needs were off. Record with: %s",
                 report->option);
    else if (doubts & DOUBTS_OF_COUNT)
        add_note(section,
                 "The trace has none of the events that this report needs, but %s. Record with: %s",
                 spelled_doubts(section, doubts & DOUBTS_OF_COUNT), report->option);
    else
        add_note(section,
                 "The trace has none of the events that this report needs, although the main ones "
                 "were on throughout. To have them all, record with: %s",
                 report->option);
}

void note_several_jvms(struct section *section, const struct scene *scene)
{
    size_t count = count_jvms(&scene->incidents);
    if (count > 1)
        add_note(section, "The files are from %zu JVMs. " HOW_TO_CHOOSE_A_JVM, count);
}

static void note_unnamed_object(void *section, const char *text)
{
    add_note(section, "%s", text);
}

static void note_clock_steps(struct section *section, const struct clock_steps *steps)
{
    const size_t listed = 5;
    for (size_t i = 0; i < steps->found.count && i < listed; i++) {
        char buffer[4 * SINK_RESERVE_LIMIT];
        struct sink text = sink_over(buffer, sizeof buffer);
        put_clock_step(&text, &steps->found.items[i]);
        add_note(section, "The system clock was %s. Times show the step; durations do not.",
                 sink_string(&text));
    }
    if (steps->found.count > listed)
        add_note(section,
                 "The system clock stepped %zu more times; 'tdftrace info' lists them all.",
                 steps->found.count - listed);
}

void note_limits_of_trace(struct section *section, const struct scene *scene)
{
    static const struct {
        enum doubt doubt;
        const char *note;
    } notes[] = {
        {DOUBT_LOST, "Events were lost, so the figures are partial."},
        {DOUBT_OVERWRITTEN,
         "Older history was overwritten, so counts are lower bounds and each thread covers its own "
         "period. To keep it all, record with output=FILE."},
        {DOUBT_SUSPENDED, "Tracing was suspended at times, so counts are lower bounds."},
        {DOUBT_DAMAGED, "Part of the trace is damaged, so the figures are partial."},
        {DOUBT_FILTERED, "This file was exported with a filter or from a partial trace, so the "
                         "figures are partial."},
        {DOUBT_ENDS_EARLY, "The file stops before its process did. The last events are in the "
                           "recorder file or a later generation; name that too, or add --last."},
    };
    unsigned doubts = coverage_of_trace(&scene->coverage);
    if (section->outlives_events)
        doubts &= ~(unsigned)(DOUBT_LOST | DOUBT_OVERWRITTEN);
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (doubts & notes[i].doubt)
            add_note(section, "%s", notes[i].note);
    }
    note_clock_steps(section, &scene->census.steps);
    list_unnamed_objects(scene->model, note_unnamed_object, section);
}
