/* Whether a thread ran out of memory, and of which kind. */
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/standing.h"

static struct opinion opinion_by_parts(const struct memory_error *error)
{
    const struct clue *parts = error->parts;
    const struct clue *message = &parts[PART_MESSAGE];
    if (clue_number(message, 0) & (ERROR_FOR_THREAD | ERROR_FOR_NATIVE_MEMORY))
        return (struct opinion){CAUSE_NATIVE_MEMORY_EXHAUSTED, CERTAINTY_SHOWN, .clue = message};
    for (enum error_part part = PART_ALLOCATION + 1; part-- > PART_FORCED;) {
        if (is_there(&parts[part]))
            return (struct opinion){CAUSE_HEAP_EXHAUSTED, CERTAINTY_SHOWN, .clue = &parts[part]};
    }
    enum cause cause = cause_by_message(clue_text(message, 1));
    if (cause)
        return (struct opinion){cause, CERTAINTY_SHOWN, .clue = message};
    for (enum error_part part = PART_NO_THREAD; part <= PART_FOR_CLASS; part++) {
        if (is_there(&parts[part]))
            return (struct opinion){CAUSE_NATIVE_MEMORY_EXHAUSTED, CERTAINTY_LIKELY,
                                    .clue = &parts[part]};
    }
    /* The JVM's errors for native memory come with a text, and those for the heap without. */
    if (is_there(&parts[PART_RAISED]) && !is_there(message))
        return (struct opinion){CAUSE_HEAP_EXHAUSTED, CERTAINTY_LIKELY,
                                .clue = &parts[PART_RAISED]};
    return (struct opinion){0};
}

static enum standing standing_of_error(const struct inquiry *inquiry, const struct trail *trail)
{
    struct trail_point error = trail->error.last;
    bool died_of_it = trail->death.error_place == error.place;
    if (died_of_it && find_uncaught(inquiry, trail).standing == STANDING_LEADS)
        return STANDING_LEADS;
    bool was_survived =
        find_orderly_ending(inquiry->story) || trail->latest[ROLE_UNCAUGHT].at.place > error.place;
    return was_survived && !inquiry->incident->is_snap ? STANDING_NEARBY
                                                       : standing_of(inquiry, trail, error);
}

/* With level 2 off, as it is during start-up, the error itself leaves no event. */
static struct opinion find_native_failure(const struct inquiry *inquiry, const struct trail *trail)
{
    static const enum role failures[] = {ROLE_NO_LOW_MEMORY, ROLE_NO_THREAD, ROLE_NO_MEMORY};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        const struct clue *clue = &trail->latest[failures[i]];
        if (is_there(clue) && clue->at.place > trail->error.last.place &&
            !find_orderly_ending(inquiry->story) &&
            standing_of(inquiry, trail, clue->at) == STANDING_LEADS)
            return (struct opinion){CAUSE_NATIVE_MEMORY_EXHAUSTED, CERTAINTY_LIKELY, STANDING_LEADS,
                                    trail, clue};
    }
    return (struct opinion){0};
}

/* The exception buffer reaches further back than the dumping thread's own. */
static struct opinion find_struggling_heap(const struct inquiry *inquiry, const struct trail *trail)
{
    const struct story *story = inquiry->story;
    const struct clue *clue =
        is_there(&story->reserved_failure) ? &story->reserved_failure : &story->excessive_gc;
    bool is_new = clue->at.time_ns > trail->dumping.previous.time_ns;
    if (trail != inquiry->dumper || !(trail->dumping.kinds & DUMP_HEAP) || !is_there(clue) ||
        !is_new || !is_near_end(inquiry, clue->at))
        return (struct opinion){0};
    return (struct opinion){CAUSE_HEAP_EXHAUSTED, CERTAINTY_LIKELY, STANDING_LEADS, trail, clue};
}

struct opinion find_exhaustion(const struct inquiry *inquiry, const struct trail *trail)
{
    struct opinion opinion = opinion_by_parts(&trail->error);
    opinion.trail = trail;
    opinion.standing = opinion.cause ? standing_of_error(inquiry, trail) : STANDING_EARLIER;
    if (opinion.standing == STANDING_LEADS)
        return opinion;
    opinion.certainty = CERTAINTY_LIKELY;
    struct opinion hint = find_native_failure(inquiry, trail);
    if (!hint.cause && opinion.standing == STANDING_EARLIER)
        hint = find_struggling_heap(inquiry, trail);
    return hint.cause || !opinion.cause ? hint : opinion;
}
