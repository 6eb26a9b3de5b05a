#include "reports/verdict/standing.h"

#include "reports/verdict/jvm_options.h"

enum {
    LEAD_EVENTS = 16
};

#define LEAD_NS (NS_PER_SECOND * 2)
#define NEAR_NS (NS_PER_SECOND * 10)

/* Tracing is off for all threads during a dump, so this Snap's dumps are among its last events. */
static bool is_writing_this_snap(const struct inquiry *inquiry, const struct trail *trail,
                                 struct dump_stamp own)
{
    const struct dumping *dumping = &trail->dumping;
    if (!is_there(&dumping->first) ||
        !is_within(dumping->last, trail->last, LEAD_EVENTS, INT64_MAX))
        return false;
    if (own.date != 0 && dumping->stamp.date != 0)
        return are_of_one_event(own, dumping->stamp) &&
               (dumping->is_open || !(dumping->kinds & DUMP_SNAP));
    return dumping->is_open && elapsed_ns(dumping->last.time_ns, inquiry->story->last_ns) < NEAR_NS;
}

/* Two threads can meet errors at once. The one that has come as far as its Snap is writing it. */
static bool is_likelier_dumper(const struct trail *trail, const struct trail *other)
{
    if (!other)
        return true;
    int order = COMPARE(trail->dumping.kinds & DUMP_SNAP, other->dumping.kinds & DUMP_SNAP);
    return order ? order > 0 : trail->dumping.last.time_ns > other->dumping.last.time_ns;
}

static int64_t end_of(const struct inquiry *inquiry)
{
    const struct incident *incident = inquiry->incident;
    int64_t last_ns = inquiry->story->last_ns;
    if (inquiry->dumper)
        return inquiry->dumper->dumping.first.at.time_ns;
    /* An idle JVM's last event can be much older than its Snap, or than the end that we saw. */
    bool knows_end =
        incident->is_snap || (incident->process && process_is_recorded_jvm(incident->process));
    bool is_later = knows_end && incident->has_time && incident->time_ns > last_ns;
    return is_later ? incident->time_ns : last_ns;
}

void find_dumper(struct inquiry *inquiry)
{
    const struct story *story = inquiry->story;
    if (!inquiry->incident->is_snap)
        return;
    struct dump_stamp own = stamp_in(inquiry->incident->file);
    for (const struct trail *trail = story->trails; trail; trail = trail->hh.next) {
        if (is_writing_this_snap(inquiry, trail, own) && is_likelier_dumper(trail, inquiry->dumper))
            inquiry->dumper = trail;
    }
    /* No tracepoint set off what we copied ourselves, and a trigger's core has a dumper. */
    if (inquiry->incident->origin != ORIGIN_ITS_WRITER)
        return;
    bool has_trigger = slice_contains(slice_of(inquiry->incident->process->options), "trigger=") ||
                       has_option_with(inquiry->incident, "-Xtrace", "trigger=");
    if (!inquiry->dumper && has_trigger && story->last_to_write &&
        elapsed_ns(story->last_to_write->last.time_ns, end_of(inquiry)) < LEAD_NS)
        inquiry->triggerer = story->last_to_write;
}

static bool lies_between(struct trail_point point, struct trail_point from, struct trail_point to)
{
    return from.place < point.place && point.place < to.place;
}

static bool meets_other_fault(const struct trail *trail, struct trail_point from,
                              struct trail_point to)
{
    static const enum role others[] = {ROLE_EXCEPTION, ROLE_STACK_WALK, ROLE_SIGNAL_RECEIVED,
                                       ROLE_COMPILER_CRASH, ROLE_ASSERTION};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (lies_between(trail->latest[others[i]].at, from, to))
            return true;
    }
    return trail->dumping.follows_signal_handler &&
           lies_between(trail->latest[ROLE_GUARD_ENTERED].at, from, to);
}

bool leads_to(const struct trail *trail, struct trail_point from, struct trail_point to)
{
    return is_within(from, to, LEAD_EVENTS, LEAD_NS) && !meets_other_fault(trail, from, to);
}

/* Only an OutOfMemoryError brings a heap dump by default, which vouches for a slower way there. */
static bool leads_into_dumps(const struct trail *trail, struct trail_point fault)
{
    const struct dumping *dumping = &trail->dumping;
    struct trail_point first = dumping->first.at;
    if (fault.place <= dumping->previous.place)
        return false;
    bool is_vouched_for = (dumping->kinds & DUMP_HEAP) && fault.place == trail->error.last.place &&
                          (is_within(fault, first, LEAD_EVENTS, 6 * NEAR_NS) ||
                           is_within(fault, first, UINT64_MAX, NS_PER_SECOND / 10));
    return leads_to(trail, fault, first) ||
           (is_vouched_for && !meets_other_fault(trail, fault, first));
}

bool is_near_end(const struct inquiry *inquiry, struct trail_point point)
{
    return elapsed_ns(point.time_ns, end_of(inquiry)) <= NEAR_NS;
}

static enum standing standing_in_stream(const struct inquiry *inquiry, const struct trail *trail,
                                        struct trail_point fault)
{
    struct trail_point end = leads_into_dumps(trail, fault) ? trail->dumping.last : fault;
    bool leads = is_near_end(inquiry, end) && leads_to(trail, end, trail->last);
    return leads ? STANDING_LEADS : STANDING_NEARBY;
}

enum standing standing_of(const struct inquiry *inquiry, const struct trail *trail,
                          struct trail_point fault)
{
    if (!inquiry->incident->is_snap)
        return standing_in_stream(inquiry, trail, fault);
    if (trail == inquiry->dumper && leads_into_dumps(trail, fault))
        return STANDING_LEADS;
    if (trail == inquiry->triggerer && leads_to(trail, fault, trail->last))
        return STANDING_LEADS;
    const struct dumping *dumping = &trail->dumping;
    bool is_done = trail != inquiry->dumper && !dumping->is_open;
    bool had_own_dumps = fault.place < (is_done ? dumping->last : dumping->previous).place;
    return had_own_dumps || !is_near_end(inquiry, fault) ? STANDING_EARLIER : STANDING_NEARBY;
}

struct opinion opinion_by_standing(const struct inquiry *inquiry, enum cause cause,
                                   const struct trail *trail, const struct clue *clue)
{
    enum standing standing = standing_of(inquiry, trail, clue->at);
    return (struct opinion){cause, standing == STANDING_LEADS ? CERTAINTY_SHOWN : CERTAINTY_LIKELY,
                            standing, trail, clue};
}

void tell_why_only_nearby(const struct inquiry *inquiry)
{
    if (inquiry->of_javacore.cause || inquiry->of_trace.standing == STANDING_LEADS)
        return;
    int64_t before_ns = elapsed_ns(inquiry->of_trace.clue->at.time_ns, end_of(inquiry));
    const char *before = spelled_duration(inquiry, llabs(before_ns));
    if (inquiry->incident->is_snap)
        tell(inquiry, " That does not lead into this dump, so the JVM may have survived it; the "
                      "javacore of the same dump would settle it.");
    else
        tell(inquiry,
             " The JVM went on for %s%s, so only the program's own log can say what harm was done.",
             before, find_orderly_ending(inquiry->story) ? " and shut down in order" : "");
}

const struct clue *find_orderly_ending(const struct story *story)
{
    if (!story->exit)
        return story->winding_up;
    return clue_has_arguments(story->exit) && clue_number(story->exit, 0) == 0 ? story->exit : NULL;
}

bool ends_in_order_after(const struct story *story, struct trail_point point)
{
    const struct clue *ending = find_orderly_ending(story);
    return ending && ending->at.time_ns > point.time_ns;
}
