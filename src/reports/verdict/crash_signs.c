/* Whether a thread met a fatal signal, abort() included. */
#include "reports/verdict/families.h"
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/standing.h"

static bool is_abort(const struct clue *received)
{
    return slice_is(clue_text(received, 0), "SIGABRT");
}

/* Nothing survives these, so in a stream it does not matter how the thread went on. */
static struct opinion opinion_of_fatal(const struct inquiry *inquiry, const struct trail *trail,
                                       const struct clue *clue)
{
    struct opinion opinion = opinion_by_standing(inquiry, CAUSE_CRASH, trail, clue);
    bool is_in_dumps = trail == inquiry->dumper && clue->at.place > trail->dumping.previous.place;
    bool ends_stream = !inquiry->incident->is_snap &&
                       !ends_in_order_after(inquiry->story, clue->at) &&
                       is_near_end(inquiry, trail->last);
    if (is_in_dumps || ends_stream)
        return (struct opinion){CAUSE_CRASH, CERTAINTY_SHOWN, STANDING_LEADS, trail, clue};
    return opinion;
}

/* The default agents write these for a signal, and add a heap dump for an OutOfMemoryError. */
static bool has_dumps_of_crash(const struct inquiry *inquiry, const struct dumping *dumping)
{
    const unsigned wanted = DUMP_CORE | DUMP_JAVACORE;
    return (dumping->kinds & (wanted | DUMP_HEAP)) == wanted &&
           !has_option_with(inquiry->incident, "-Xdump:system", "events=") &&
           !has_option_with(inquiry->incident, "-Xdump:", "+system") &&
           !has_option_with(inquiry->incident, "-Xdump:heap", "none");
}

struct opinion find_crash(const struct inquiry *inquiry, const struct trail *trail)
{
    const struct clue *latest = trail->latest;
    if (is_there(&latest[ROLE_COMPILER_CRASH]))
        return opinion_of_fatal(inquiry, trail, &latest[ROLE_COMPILER_CRASH]);
    if (is_abort(&latest[ROLE_SIGNAL_RECEIVED]))
        return opinion_of_fatal(inquiry, trail, &latest[ROLE_SIGNAL_RECEIVED]);
    if (is_signal_of_fault(system_of_process(inquiry->incident->process),
                           (uint64_t)clue_number(&latest[ROLE_SIGNAL_PASSED_ON], 1)))
        return opinion_of_fatal(inquiry, trail, &latest[ROLE_SIGNAL_PASSED_ON]);

    const struct dumping *dumping = &trail->dumping;
    bool ends_stream = !inquiry->incident->is_snap && is_there(&dumping->first) &&
                       is_near_end(inquiry, dumping->last) &&
                       !ends_in_order_after(inquiry->story, dumping->last);
    if (trail != inquiry->dumper && !ends_stream)
        return (struct opinion){0};
    if (dumping->follows_signal_handler)
        return (struct opinion){CAUSE_CRASH, CERTAINTY_LIKELY, STANDING_LEADS, trail,
                                &latest[ROLE_GUARD_ENTERED]};
    bool has_other_reason = leads_to(trail, trail->error.last, dumping->first.at) ||
                            leads_to(trail, latest[ROLE_UNCAUGHT].at, dumping->first.at) ||
                            leads_to(trail, latest[ROLE_EXIT].at, dumping->first.at);
    if (has_dumps_of_crash(inquiry, dumping) && !has_other_reason)
        return (struct opinion){CAUSE_CRASH, CERTAINTY_LIKELY, STANDING_LEADS, trail,
                                &dumping->first};
    return (struct opinion){0};
}
