/* The calls of two runs, matched by name, and which changes of count follow from a caller's. */
#ifndef TDFT_REPORTS_DIFF_CALL_PAIRS_H
#define TDFT_REPORTS_DIFF_CALL_PAIRS_H

#include "model/names.h"
#include "reports/spans/span_totals.h"

enum side {
    GOOD,
    BAD
};

struct call_figures {
    const struct span_totals *totals; /* of the most called name that it stands for; may be null */
    double calls;                     /* finished or not */
    double self_ns;
    double exceptions;
    double own_exceptions;
};

struct call_pair {
    const char *name;
    struct call_figures sides[2];
    /* The caller whose own change of count accounts for this one's. Null if none does. */
    struct call_pair *leader;
    /* The time gained or lost by its change of count, and by those that follow from it. */
    double count_effect_ns;
    /*
     * The self time that it gained or lost, when each caller's calls are compared with their like.
     */
    double like_for_like_ns;
    bool leads_a_change; /* one that follows it is beyond chance, even if its own is not */
    bool was_unchosen;   /* a function that one run did not trace throughout */
};

/* Fills a zeroed table with a struct call_pair for each name. */
void pair_calls(struct name_table *pairs, const struct spans *const runs[2]);

static inline const struct span_totals *any_totals(const struct call_pair *pair)
{
    return pair->sides[BAD].totals ? pair->sides[BAD].totals : pair->sides[GOOD].totals;
}

#endif
