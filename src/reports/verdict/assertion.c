/* A failed assertion of the JVM's own. */
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/standing.h"

enum {
    /* A stream goes on for a few events, as the JVM aborts. */
    EVENTS_OF_DYING = 8
};

struct opinion find_assertion(const struct inquiry *inquiry, const struct trail *trail)
{
    const struct clue *clue = &trail->latest[ROLE_ASSERTION];
    if (!is_there(clue))
        return (struct opinion){0};
    bool is_last = is_within(clue->at, trail->last,
                             inquiry->incident->is_snap ? 0 : EVENTS_OF_DYING, INT64_MAX);
    bool is_defined = clue->kept.event.tracepoint->definition;
    if (!is_defined && !is_last)
        return (struct opinion){0};

    /* Its own dumps leave no trace, so other dumps at the end were for something else. */
    bool ends_jvm = is_last && !inquiry->dumper && is_near_end(inquiry, clue->at) &&
                    !ends_in_order_after(inquiry->story, clue->at);
    if (!ends_jvm) {
        struct opinion opinion = opinion_by_standing(inquiry, CAUSE_ASSERTION, trail, clue);
        return is_defined ? opinion : (struct opinion){0};
    }
    /* The macro puts every condition in brackets. */
    struct assertion assertion;
    bool is_sure = is_defined || (read_assertion(&clue->kept.event, &assertion) &&
                                  assertion.condition.data[0] == '(');
    if (has_option_with(inquiry->incident, "-Xtrace", "nofatalassert") &&
        trail != inquiry->story->last_to_write)
        return (struct opinion){CAUSE_ASSERTION, CERTAINTY_LIKELY, STANDING_NEARBY, trail, clue};
    return (struct opinion){CAUSE_ASSERTION, is_sure ? CERTAINTY_SHOWN : CERTAINTY_LIKELY,
                            STANDING_LEADS, trail, clue};
}

/* As "file:line: condition". Null if neither file has it. */
static const char *cite_assertion(const struct inquiry *inquiry)
{
    const char *marker = "** ASSERTION FAILED ** at ";
    const struct clue *clue = inquiry->of_trace.clue;
    struct assertion assertion;
    const char *text = NULL;
    if (clue && read_assertion(&clue->kept.event, &assertion)) {
        text = phrase(inquiry, "%.*s:%u: %.*s", SLICE_ARGS(assertion.file), assertion.line,
                      SLICE_ARGS(assertion.condition));
        cite_clue_as(inquiry, clue, phrase(inquiry, "Assertion failed at %s", text));
    } else if (clue) {
        cite_clue(inquiry, clue);
    }
    const struct javacore *javacore = agreeing_javacore(inquiry);
    for (size_t i = 0; !text && javacore && i < javacore->thread_history.count; i++) {
        const struct javacore_line *line = &javacore->thread_history.items[i];
        const char *found = strstr(line->text, marker);
        if (found) {
            text = found + strlen(marker);
            cite_line(inquiry, line->number, "%s", line->text);
        }
    }
    return text;
}

void describe_assertion(const struct inquiry *inquiry)
{
    const char *text = cite_assertion(inquiry);
    tell(inquiry, "An assertion inside the JVM failed on %s", the_thread(inquiry, false));
    if (text) {
        const char *line_end = strstr(text, ": ");
        const char *place = name_in_path(
            phrase(inquiry, "%.*s", (int)(line_end ? line_end - text : INT16_MAX), text));
        set_headline(inquiry, "assertion at %s", place);
        tell(inquiry, ", at %s%s.", place, line_end ? line_end : "");
    } else {
        set_headline(inquiry, "assertion in the JVM");
        tell(inquiry, ".");
        tell_more(inquiry, "these files do not say which, but the JVM's standard error does");
    }
    tell_why_only_nearby(inquiry);
    if (inquiry->verdict->certainty == CERTAINTY_LIKELY &&
        inquiry->of_trace.standing == STANDING_LEADS && inquiry->of_trace.clue &&
        !inquiry->of_trace.clue->kept.event.tracepoint->definition)
        tell(inquiry, " That rests on the event's shape alone; the JVM's .dat files, named with "
                      "--defs, would settle it.");
    if (inquiry->of_javacore.cause)
        cite_event(inquiry);
    advise(inquiry, "If the thread was in native code, or the condition is about JNI, run with "
                    "-Xcheck:jni: the JVM asserts when JNI is misused.");
    advise(inquiry, "Otherwise look for the file and condition among OpenJ9's issues, try a newer "
                    "build, and send the core with the javacore and the Snap.");
}
