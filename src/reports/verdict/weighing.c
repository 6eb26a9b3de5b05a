#include "reports/verdict/weighing.h"

#include "reports/verdict/clue_words.h"
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/standing.h"

/* Of two opinions that weigh the same, the earlier family's wins. */
static struct opinion (*const finders[])(const struct inquiry *, const struct trail *) = {
    find_assertion, find_crash, find_exhaustion, find_uncaught, find_startup_failure};

static void (*const describers[])(const struct inquiry *) = {
    [CAUSE_UNKNOWN] = describe_unknown,
    [CAUSE_NONE] = describe_normal_end,
    [CAUSE_REQUESTED] = describe_request,
    [CAUSE_CRASH] = describe_crash,
    [CAUSE_ASSERTION] = describe_assertion,
    [CAUSE_HEAP_EXHAUSTED] = describe_full_heap,
    [CAUSE_NATIVE_MEMORY_EXHAUSTED] = describe_native_exhaustion,
    [CAUSE_DEADLOCK] = describe_deadlock,
    [CAUSE_UNCAUGHT_EXCEPTION] = describe_uncaught,
    [CAUSE_STARTUP_FAILURE] = describe_startup_failure,
};

static bool outweighs(const struct opinion *opinion, const struct opinion *other)
{
    if (!opinion->cause || !other->cause)
        return opinion->cause;
    /* A thread that died in the same stream does not explain a crash that is only likely. */
    if (opinion->standing == other->standing && other->cause == CAUSE_CRASH &&
        opinion->cause != CAUSE_CRASH && opinion->trail != other->trail)
        return false;
    int order = COMPARE(opinion->standing, other->standing);
    order = order ? order : COMPARE(opinion->certainty, other->certainty);
    if (order != 0 || opinion->cause != other->cause)
        return order > 0;
    /* The first to fail for good has dragged the others down; of those survived, take the last. */
    bool is_earlier = opinion->clue->at.time_ns < other->clue->at.time_ns;
    return opinion->standing == STANDING_LEADS ? is_earlier : !is_earlier;
}

/* `only` may be null, for all threads. */
static struct opinion find_fault(const struct inquiry *inquiry, const struct java_thread *only)
{
    struct opinion best = {0};
    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        for (const struct trail *trail = inquiry->story->trails; trail; trail = trail->hh.next) {
            if (only && trail->thread->id != only->id)
                continue;
            struct opinion opinion = finders[i](inquiry, trail);
            if (outweighs(&opinion, &best))
                best = opinion;
        }
    }
    return best;
}

/* What was left out could be the very event that shows that the JVM went on. */
static bool sees_part_of_trace(const struct inquiry *inquiry)
{
    const struct question question = {.process = inquiry->incident->process, .period = ALL_TIME};
    return coverage_of(&inquiry->scene->coverage, &question) &
           (DOUBT_NARROWED | DOUBT_FILTERED | DOUBT_UNSELECTED);
}

static void hear_trace(struct inquiry *inquiry)
{
    find_dumper(inquiry);
    struct opinion fault = find_fault(inquiry, NULL);
    bool may_be_cause = fault.cause && fault.standing != STANDING_EARLIER;
    inquiry->of_trace = may_be_cause ? fault : find_no_fault(inquiry);
    inquiry->survived = may_be_cause ? (struct opinion){0} : fault;
}

static void hear_javacore(struct inquiry *inquiry)
{
    inquiry->of_javacore = opinion_of_event(inquiry->javacore);
    enum certainty deadlock = certainty_of_deadlock(inquiry);
    if (deadlock && !cause_is_fault(inquiry->of_javacore.cause))
        inquiry->of_javacore = (struct opinion){.cause = CAUSE_DEADLOCK, .certainty = deadlock};
}

/* A javacore names its event, so it decides, unless the trace goes on to something worse. */
static bool trace_decides(const struct inquiry *inquiry)
{
    const struct opinion *trace = &inquiry->of_trace;
    const struct opinion *javacore = &inquiry->of_javacore;
    bool leads = cause_is_fault(trace->cause) && trace->standing == STANDING_LEADS;
    bool is_shown = leads && trace->certainty == CERTAINTY_SHOWN;
    if (!inquiry->javacore || !inquiry->javacore->event.name)
        return !javacore->cause || is_shown;
    /* Its event accounts for the dumps, so nothing else can be guessed from them. */
    if (!javacore->cause)
        return is_shown || trace->cause == CAUSE_NONE ||
               (leads && is_for_memory_error(inquiry->javacore) && trace->cause != CAUSE_CRASH);
    if (!is_shown || trace->cause == javacore->cause)
        return false;
    if (trace->cause == CAUSE_ASSERTION)
        return true;
    if (javacore->cause == CAUSE_UNCAUGHT_EXCEPTION && is_for_memory_error(inquiry->javacore))
        return true;
    return !inquiry->incident->is_snap && javacore->cause != CAUSE_CRASH &&
           (trace->cause == CAUSE_CRASH || javacore->cause == CAUSE_REQUESTED);
}

/* Leaves only the opinions that agree with the verdict. */
static void weigh(struct inquiry *inquiry)
{
    if (trace_decides(inquiry)) {
        inquiry->of_javacore = (struct opinion){0};
        return;
    }
    struct opinion trace = inquiry->of_trace;
    const struct java_thread *thread = failing_thread(inquiry->javacore);
    if (thread && trace.trail && trace.trail->thread->id != thread->id)
        inquiry->of_trace = find_fault(inquiry, thread);
    if (inquiry->of_trace.cause != inquiry->of_javacore.cause ||
        inquiry->of_trace.standing == STANDING_EARLIER)
        inquiry->of_trace = (struct opinion){0};
    bool was_only_guessed = trace.standing == STANDING_LEADS;
    if (cause_is_fault(trace.cause) && !was_only_guessed && !inquiry->of_trace.cause)
        inquiry->survived = trace;
}

static void name_thread(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    const struct opinion *trace = &inquiry->of_trace;
    enum cause cause = inquiry->verdict->cause;
    if (cause == CAUSE_DEADLOCK || cause == CAUSE_NONE || cause == CAUSE_REQUESTED)
        return;
    const struct trail *trail = trace->trail ? trace->trail : inquiry->dumper;
    const struct java_thread *thread = javacore && !trace->cause ? failing_thread(javacore) : NULL;
    if (inquiry->of_javacore.cause)
        thread = failing_thread(javacore);
    /* A stream's javacore is of another moment, when the thread had another stack. */
    if (!thread && trail && javacore && (inquiry->incident->is_snap || inquiry->of_javacore.cause))
        thread = javacore_thread(javacore, trail->thread->id);

    if (trail && !trail->is_reserved && (!thread || !thread->id))
        blame_writer(inquiry, trace->trail ? trace->clue->kept.event.writer : trail->writer);
    if (trace->trail && inquiry->verdict->thread && trace->clue->kept.event.is_reserved)
        blame_writer(inquiry, trail->writer);
    if (!thread)
        return;
    if (thread->id)
        blame_java_thread(inquiry, thread);
    if (cause == CAUSE_CRASH)
        add_faulting_frames(inquiry, thread);
    add_java_frames(inquiry, thread);
}

static void add_other_faults(const struct inquiry *inquiry)
{
    const struct opinion *survived = &inquiry->survived;
    if (survived->cause)
        cite_clue_as(inquiry, survived->clue,
                     phrase(inquiry, "Earlier, on %s, and not the reason for this dump: %s",
                            thread_title(inquiry->section, survived->trail->writer),
                            words_of_clue(inquiry->section, survived->clue)));
    if (inquiry->javacore && inquiry->verdict->cause != CAUSE_DEADLOCK)
        mention_cycles(inquiry);
}

const struct opinion *weigh_opinions(struct inquiry *inquiry)
{
    if (inquiry->incident->process)
        hear_trace(inquiry);
    if (inquiry->javacore) {
        hear_javacore(inquiry);
        weigh(inquiry);
    }
    return inquiry->of_javacore.cause ? &inquiry->of_javacore : &inquiry->of_trace;
}

void adopt_opinion(const struct inquiry *inquiry, const struct opinion *opinion)
{
    struct verdict *verdict = inquiry->verdict;
    verdict->cause = opinion->cause;
    verdict->certainty = opinion->certainty;
    name_thread(inquiry);
    describers[verdict->cause](inquiry);

    if (inquiry->dumper && verdict->cause != CAUSE_DEADLOCK)
        cite_clue(inquiry, &inquiry->dumper->dumping.first);
    add_other_faults(inquiry);
    if (opinion == &inquiry->of_trace && opinion->certainty == CERTAINTY_SHOWN &&
        sees_part_of_trace(inquiry)) {
        verdict->certainty = CERTAINTY_LIKELY;
        tell_more(inquiry, "part of the trace was left out, and the whole of it would settle this");
    }
}

void judge_jvm(struct inquiry *inquiry)
{
    adopt_opinion(inquiry, weigh_opinions(inquiry));
}
