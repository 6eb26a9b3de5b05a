/* Files that do not tell the cause: what they do show, and what to collect. */
#include "analysis/tracepoint_ids.h"
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/standing.h"

static void describe_other_event(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    const char *event = javacore->event.name;
    const char *detail = javacore->event.detail;
    const char *place = java_place(inquiry, failing_thread(javacore));
    cite_event(inquiry);
    if (is_for_memory_error(javacore)) {
        set_headline(inquiry, "OutOfMemoryError of unknown kind");
        tell(inquiry,
             "%s threw an OutOfMemoryError%s, but its message does not say that the heap "
             "or native memory ran out.",
             the_thread(inquiry, true), place);
        advise(inquiry, "Look at the code that threw it, and at the Snap of the same dump.");
    } else if (slice_is(slice_of(event), "corruptcache")) {
        set_headline(inquiry, "corrupt shared cache");
        tell(inquiry, "The JVM found its shared class cache corrupt, which it may have survived.");
        advise(inquiry, "Add reset to -Xshareclasses once, to make the cache anew.");
    } else {
        set_headline(inquiry, "dump for event %s", event);
        tell(inquiry,
             "An -Xdump option asked for this dump on the event %s%s%s%s%s, which proves no "
             "fault.",
             event, detail ? " (" : "", detail ? detail : "", detail ? ")" : "", place);
        advise(inquiry, "Ask whoever set that option what they were looking for.");
    }
}

static void describe_exit(const struct inquiry *inquiry, const struct clue *exit)
{
    /* The JVM's handlers of SIGHUP, SIGINT and SIGTERM exit as a shell would, on any system. */
    const int64_t by_signal = 128;
    int64_t status = clue_number(exit, 0);
    blame_writer(inquiry, exit->kept.event.writer);
    cite_clue(inquiry, exit);
    if (!clue_has_arguments(exit)) {
        set_headline(inquiry, "exited");
        tell(inquiry, "%s made the JVM exit, with a status that was not recorded.",
             the_thread(inquiry, true));
        return;
    }
    set_headline(inquiry, "exited with status %jd", (intmax_t)status);
    tell(inquiry, "%s made the JVM exit with status %jd, and the trace shows no fault before it.",
         the_thread(inquiry, true), (intmax_t)status);
    if (status == by_signal + 1 || status == by_signal + 2 || status == by_signal + 15)
        tell(inquiry, " That is the status after %s, so it was probably told to stop.",
             signal_name(inquiry, SYSTEM_LINUX, (uint64_t)(status - by_signal)));
    advise(inquiry, "To see who calls System.exit, run with -Xdump:java:events=vmstop.");
}

static void describe_unexplained_dumps(const struct inquiry *inquiry)
{
    const struct trail *dumper = inquiry->dumper;
    struct trail_point collected = dumper->latest[ROLE_SYSTEM_GC_ENDS].at;
    blame_writer(inquiry, dumper->writer);
    set_headline(inquiry, "dump without a traced reason");
    tell(inquiry, "%s wrote %s, but the trace does not show why.", the_thread(inquiry, true),
         inquiry->incident->origin == ORIGIN_ITS_WRITER ? "this Snap" : "a dump");
    if (dumper->dumping.kinds & DUMP_HEAP) {
        tell(inquiry, " It wrote a heap dump too, as the JVM does for an OutOfMemoryError of any "
                      "kind.");
    } else if (has_option_with(inquiry->incident, "-Xdump", "OutOfMemoryError") &&
               is_within(collected, dumper->dumping.first.at, 16, 3 * NS_PER_SECOND)) {
        cite_clue(inquiry, &dumper->latest[ROLE_SYSTEM_GC_ENDS]);
        tell(inquiry, " It had just called System.gc(), as the JDK does when direct buffers reach "
                      "their limit.");
    } else if (has_option_with(inquiry->incident, "-Xdump", "events=")) {
        tell(inquiry, " The JVM's -Xdump options add events that need not be faults.");
    }
    advise(inquiry, "Ask for the javacore of the same dump: it names the event.");
}

static void describe_silent_snap(const struct inquiry *inquiry)
{
    if (inquiry->triggerer) {
        blame_writer(inquiry, inquiry->triggerer->writer);
        set_headline(inquiry, "Snap from a trigger");
        tell(inquiry,
             "This Snap may be from the trigger in -Xtrace, and its last events, on %s, "
             "show no fault.",
             the_thread(inquiry, false));
        advise(inquiry, "Use javadump as the trigger's action too, to get the threads' stacks.");
        return;
    }
    set_headline(inquiry, inquiry->story->trails ? "no fault in the Snap" : "empty Snap");
    if (inquiry->story->trails)
        tell(inquiry, "This Snap shows neither a fault nor why it was written.");
    else
        tell(inquiry, "This Snap has no events. That happens when tracing is off, or "
                      "when it cannot start a thread.");
    advise(inquiry, "Ask for the javacore of the same dump: it names the event.");
}

/* The JVM ends a copy of itself with a signal to get any core, so the core's signal is no sign. */
static void describe_silent_copy(const struct inquiry *inquiry)
{
    if (inquiry->incident->origin == ORIGIN_RUNNING_JVM) {
        set_headline(inquiry, "still running");
        tell(inquiry,
             "The JVM was running when this snap was taken, and its trace shows no fault.");
        advise(inquiry, "If it hangs, see what each thread did last in 'tdftrace report summary', "
                        "and take three javacores with kill -3, 30 seconds apart.");
        return;
    }
    set_headline(inquiry, "no fault in the core's trace");
    tell(inquiry, "The trace in this core shows neither a fault nor why the core was written. A "
                  "signal in a core proves no crash, since one that was asked for has it too.");
    advise(inquiry, "Ask for the javacore and the JVM's standard error, or open the core with gdb "
                    "or jdmpview.");
}

static void describe_unfinished_stream(const struct inquiry *inquiry)
{
    set_headline(inquiry, "no ending in the trace");
    tell(inquiry,
         "The trace shows no fault and no ending: the JVM was still running, was killed, or "
         "did not write its last buffers.");
    advise(inquiry, "If it died, look for its javacore and standard error, and for the kernel's "
                    "out-of-memory killer in dmesg. If it hangs, take three javacores with "
                    "kill -3, 30 seconds apart.");
}

static void describe_trace(const struct inquiry *inquiry)
{
    if (inquiry->story->exit)
        describe_exit(inquiry, inquiry->story->exit);
    else if (inquiry->dumper)
        describe_unexplained_dumps(inquiry);
    else if (inquiry->incident->origin != ORIGIN_ITS_WRITER)
        describe_silent_copy(inquiry);
    else if (inquiry->incident->is_snap)
        describe_silent_snap(inquiry);
    else
        describe_unfinished_stream(inquiry);

    const struct question question = {.process = inquiry->incident->process,
                                      .component = "j9dmp",
                                      .id = DUMP_BEGINS,
                                      .period = ALL_TIME};
    if (inquiry->story->lacks_arguments ||
        (coverage_of(&inquiry->scene->coverage, &question) & DOUBT_OFF))
        advise(inquiry,
               "The -Xtrace options left out events or arguments that would show a fault. "
               "Remove 'none' and 'minimal' from them, or add -Xtrace:maximal=all{level2}.");
}

/* A recording for a profile is stopped while its JVM runs, and has few other events on. */
static bool is_profile(const struct inquiry *inquiry)
{
    const size_t sample = 39;
    const struct component *jit = process_component(inquiry->incident->process, "j9jit");
    return !inquiry->incident->is_snap && !inquiry->story->exit &&
           census_events_of(&inquiry->scene->census, jit, sample) > 0;
}

static void describe_profile(const struct inquiry *inquiry)
{
    set_headline(inquiry, "a profile");
    tell(inquiry, "This is a profile of a running JVM. It shows no fault, and does not say how the "
                  "JVM ended.");
    advise(inquiry, "See its hot methods with 'tdftrace report profile'.");
}

void describe_unknown(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    if (javacore && javacore->event.name) {
        describe_other_event(inquiry);
    } else if (inquiry->incident->process && is_profile(inquiry)) {
        describe_profile(inquiry);
    } else if (inquiry->incident->process) {
        describe_trace(inquiry);
    } else {
        set_headline(inquiry, "javacore without its event");
        tell(inquiry, "The javacore does not say why it was written.");
        advise(inquiry, "Ask for the whole file, and for the Snap of the same dump.");
    }
}
