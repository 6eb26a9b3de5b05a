/* A JVM that ended normally, and a dump that someone asked for. */
#include "analysis/enablement.h"
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/standing.h"

enum {
    J9VM_UNCAUGHT = 6,
    J9VM_WINDING_UP = 37
};

/* These events come only once the JVM has started. */
static unsigned doubts_about(const struct inquiry *inquiry, size_t id)
{
    const struct question question = {
        .process = inquiry->incident->process, .component = "j9vm", .id = id, .period = ALL_TIME};
    return coverage_of(&inquiry->scene->coverage, &question) & DOUBTS_OF_COUNT &
           ~(unsigned)DOUBT_OFF_AT_STARTUP;
}

static bool is_main_thread(const struct trail *trail)
{
    return strcmp(trail->writer->text, "main") == 0 ||
           strcmp(trail->writer->text, "Initialization thread") == 0;
}

/* With the JVM's own tracepoints off, only the trace engine's note of a thread's end is left. */
static const struct clue *find_end_of_main(const struct inquiry *inquiry)
{
    if (inquiry->incident->is_snap || !(doubts_about(inquiry, J9VM_WINDING_UP) & DOUBTS_NEVER_ON))
        return NULL;
    for (const struct trail *trail = inquiry->story->trails; trail; trail = trail->hh.next) {
        const struct clue *end = &trail->latest[ROLE_THREAD_ENDED];
        if (is_there(end) && is_main_thread(trail) && is_near_end(inquiry, end->at))
            return end;
    }
    return NULL;
}

static bool was_asked_by_signal(const struct trail *dumper)
{
    const struct clue *received = &dumper->latest[ROLE_SIGNAL_RECEIVED];
    struct slice name = clue_text(received, 0);
    return (slice_is(name, "SIGQUIT") || slice_is(name, "SIGUSR2")) &&
           leads_to(dumper, received->at, dumper->dumping.first.at);
}

struct opinion find_no_fault(const struct inquiry *inquiry)
{
    const struct incident *incident = inquiry->incident;
    const struct clue *ending = find_orderly_ending(inquiry->story);
    bool is_sure = ending && !incident->is_snap && !doubts_about(inquiry, J9VM_UNCAUGHT);
    ending = ending ? ending : find_end_of_main(inquiry);
    if (ending)
        return (struct opinion){CAUSE_NONE, is_sure ? CERTAINTY_SHOWN : CERTAINTY_LIKELY,
                                STANDING_LEADS, NULL, ending};
    /* The thread that serves kill -3 is not attached, and so leaves no events. */
    bool fits_request = inquiry->dumper
                            ? was_asked_by_signal(inquiry->dumper)
                            : incident->is_snap && incident->origin == ORIGIN_ITS_WRITER &&
                                  !inquiry->triggerer && inquiry->story->trails &&
                                  (has_option_with(incident, "-Xdump", "events=user") ||
                                   has_option_with(incident, "-Xdump", "+user"));
    if (fits_request)
        return (struct opinion){CAUSE_REQUESTED, CERTAINTY_LIKELY, STANDING_LEADS, NULL, NULL};
    return (struct opinion){0};
}

void describe_normal_end(const struct inquiry *inquiry)
{
    const struct clue *ending = inquiry->of_trace.clue;
    cite_clue(inquiry, ending);
    set_headline(inquiry, "ended normally");
    if (!find_orderly_ending(inquiry->story)) {
        tell(inquiry,
             "The main thread ended with the trace, as it does when a program is done. The "
             "tracepoints that would show a fault were off; the exit status would settle "
             "it.");
        advise(inquiry, "Remove 'none' from -Xtrace, to keep the default tracepoints on.");
    } else if (inquiry->verdict->certainty == CERTAINTY_SHOWN) {
        tell(inquiry, "The JVM shut down in order, and its trace shows no fault.");
    } else if (inquiry->incident->is_snap) {
        tell(inquiry,
             "The JVM was shutting down in order, and the %s shows no fault. It lacks the "
             "threads that had ended; standard error would tell of any that failed.",
             dump_word(inquiry->incident));
    } else {
        tell(inquiry,
             "The JVM shut down in order, and its trace shows no fault. It could lack the "
             "events of one, because %s; standard error would settle it.",
             spelled_doubts(inquiry->section, doubts_about(inquiry, J9VM_UNCAUGHT)));
    }
}

void describe_request(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    set_headline(inquiry, "dump on request");
    if (!inquiry->of_javacore.cause) {
        tell(inquiry,
             "This %s shows no fault, and fits a request %s. A deadlock would "
             "look the same; the javacore of the same dump would settle it.",
             dump_word(inquiry->incident),
             inquiry->incident->origin == ORIGIN_CORE ? "with a signal" : "with kill -3");
        advise(inquiry, "Ask for that javacore. If the JVM hangs, take three, 30 seconds apart.");
        return;
    }
    cite_event(inquiry);
    if (javacore->event.sender.text)
        cite_line(inquiry, javacore->event.sender.number, "%s", javacore->event.sender.text);
    const char *how = slice_is(slice_of(javacore->event.name), "request")
                          ? "The program or a tool asked for this dump"
                          : "Someone asked for this dump with a signal";
    if (inquiry->verdict->certainty == CERTAINTY_SHOWN) {
        tell(inquiry, "%s, and %s.", how,
             javacore->cycles.count > 0
                 ? "the cycle of locks in it had cleared by the next javacore"
                 : "the JVM found no deadlock");
        return;
    }
    tell(inquiry,
         "%s, but the javacore stops before it would tell of a deadlock; a whole one would "
         "settle it.",
         how);
    advise(inquiry, "Ask for the whole file, or take another with kill -3.");
}
