/* A thread that ended with an exception pending. */
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/standing.h"

/* An OutOfMemoryError would make it another cause. */
static bool may_be_memory_error(const struct inquiry *inquiry, const struct trail *trail)
{
    return trail->death.may_follow_error || trail->death.may_be_for_direct_buffer ||
           inquiry->story->lacks_arguments;
}

struct opinion find_uncaught(const struct inquiry *inquiry, const struct trail *trail)
{
    const struct clue *clue = &trail->latest[ROLE_UNCAUGHT];
    if (!is_there(clue))
        return (struct opinion){0};
    struct opinion opinion = opinion_by_standing(inquiry, CAUSE_UNCAUGHT_EXCEPTION, trail, clue);
    /* The handler prints the stack, so the thread goes on for a while. Main's death is the end. */
    if (!inquiry->incident->is_snap) {
        bool was_dumped = leads_to(trail, clue->at, trail->dumping.first.at);
        bool leads = strcmp(clue->kept.event.writer->text, "main") == 0 ||
                     is_near_end(inquiry, was_dumped ? trail->dumping.last : clue->at);
        opinion.standing = leads ? STANDING_LEADS : STANDING_NEARBY;
        opinion.certainty = leads ? CERTAINTY_SHOWN : CERTAINTY_LIKELY;
    }
    if (may_be_memory_error(inquiry, trail))
        opinion.certainty = CERTAINTY_LIKELY;
    return opinion;
}

static void describe_from_javacore(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    char *name =
        arena_copy(&inquiry->section->arena,
                   slice_of(javacore->event.detail ? javacore->event.detail : "exception"));
    set_headline(inquiry, "uncaught %s", phrase(inquiry, "%s", name_in_path(name)));
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '.';
    cite_event(inquiry);
    tell(inquiry, "%s died of an uncaught %s", the_thread(inquiry, true), name);
    if (javacore->event.message && *javacore->event.message)
        tell(inquiry, " (\"%s\")", javacore->event.message);
    const char *place = java_place(inquiry, failing_thread(javacore));
    tell(inquiry, "%s%s.", *place ? ", thrown" : "", place);
    if (is_for_memory_error(javacore))
        tell(inquiry, " Its message is not one of the JVM's; the code that threw it would settle "
                      "whether any memory ran out.");
    advise(inquiry, "The stack is the exception's own. Any exception that caused it is in the "
                    "JVM's standard error.");
}

void describe_uncaught(const struct inquiry *inquiry)
{
    if (inquiry->of_trace.clue)
        cite_clue(inquiry, inquiry->of_trace.clue);
    if (inquiry->of_javacore.cause) {
        describe_from_javacore(inquiry);
        return;
    }
    set_headline(inquiry, "uncaught exception");
    tell(inquiry, "%s died of an uncaught exception, whose class the trace does not hold.",
         the_thread(inquiry, true));
    if (may_be_memory_error(inquiry, inquiry->of_trace.trail))
        tell(inquiry,
             " It may have been an OutOfMemoryError%s; the JVM's standard error would "
             "settle it.",
             inquiry->of_trace.trail->death.may_be_for_direct_buffer ? " for a direct buffer" : "");
    else
        tell_why_only_nearby(inquiry);
    advise(inquiry, "Read the JVM's standard error for the class and the stack, or get them in a "
                    "javacore with -Xdump:java:events=uncaught.");
}
