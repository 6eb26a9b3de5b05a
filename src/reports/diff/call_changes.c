/*
 * A change scores for its kind, and for its part of the time that the runs differ by. So the call
 * that explains a slowdown leads, and yet stays below a new error, which explains more.
 */
#include "reports/diff/call_changes.h"

#include "analysis/function_choice.h"
#include "reports/diff/call_pairs.h"
#include "reports/diff/java_runs.h"
#include "reports/diff/self_times.h"

#define NEW_CALL_SCORE 11.0
#define NEW_EXCEPTION_SCORE 20.0
#define WHOLE_EFFECT_SCORE 18.0
#define GAIN_FACTOR 0.7
#define FOLLOWER_FACTOR 0.5

struct candidate {
    struct change change; /* whose score is that for its kind */
    double effect_ns;
    double factor;
    const struct call_pair *counted; /* null unless it is a change in the number of calls */
};

struct search {
    struct comparison *comparison;
    double run_ns; /* the traced time of the shorter run */
    VECTOR(struct candidate) candidates;
};

static bool is_function(const struct call_pair *pair)
{
    return traces_functions(any_totals(pair)->entry->component);
}

static struct change count_change(const struct call_pair *pair, double good, double bad)
{
    const struct span_totals *totals = any_totals(pair);
    return (struct change){.subject = pair->name,
                           .unit = UNIT_COUNT,
                           .values = {good, bad},
                           .is_present = {good > 0, bad > 0},
                           .source = totals->entry,
                           .needs_arguments = totals->is_java_method};
}

static void look_at_calls(struct search *search, const struct call_pair *pair)
{
    double good = pair->sides[GOOD].calls;
    double bad = pair->sides[BAD].calls;
    /* A few more calls are no chance if each takes long. */
    bool is_costly = fmax(good, bad) >= 1.5 * fmin(good, bad) &&
                     is_material(pair->count_effect_ns, search->run_ns);
    bool is_in_both = good > 0 && bad > 0;
    if (good == bad ||
        (is_in_both && !counts_differ(good, bad) && !is_costly && !pair->leads_a_change))
        return;
    struct change change = count_change(pair, good, bad);
    change.what = any_totals(pair)->is_java_method ? "method" : "call";
    change.ratio = "calls";
    /* The runtime may have matched another name, as in a stripped file or for an alias. */
    change.is_uncertain =
        !is_in_both && is_function(pair) && search->comparison->traces_other_methods;
    change.remark = pair->leader ? "with its caller" : NULL;
    change.score = is_in_both ? fmax(ratio_score((double[]){fmin(good, bad), fmax(good, bad)}), 2)
                              : NEW_CALL_SCORE;
    double factor = (bad > good ? 1 : GAIN_FACTOR) * (pair->leader ? FOLLOWER_FACTOR : 1);
    *VECTOR_PUSH(search->candidates) =
        (struct candidate){change, pair->count_effect_ns, factor, pair};
}

/* A native call's exceptions have a tracepoint of their own, which is compared as any other. */
static void look_at_exceptions(struct search *search, const struct call_pair *pair)
{
    const struct call_figures *good = &pair->sides[GOOD];
    const struct call_figures *bad = &pair->sides[BAD];
    double expected = good->calls > 0 ? good->exceptions * bad->calls / good->calls : 0;
    bool is_in_one = (good->exceptions > 0) != (bad->exceptions > 0);
    bool differs = is_in_one || (counts_differ(good->exceptions, bad->exceptions) &&
                                 counts_differ(expected, bad->exceptions));
    if (!differs || bad->calls == 0 || !any_totals(pair)->is_java_method)
        return;
    struct change change = count_change(pair, good->exceptions, bad->exceptions);
    bool is_passed_on = fabs(bad->own_exceptions - good->own_exceptions) <
                        fabs(bad->exceptions - good->exceptions) / 2;
    bool rises = bad->exceptions > good->exceptions;
    change.what = change.ratio = "exits by exception";
    change.remark = is_passed_on ? "from a callee" : NULL;
    change.score = is_in_one
                       ? NEW_EXCEPTION_SCORE
                       : fmin(NEW_CALL_SCORE + ratio_score(change.values), NEW_EXCEPTION_SCORE);
    double factor = (rises ? 1 : FOLLOWER_FACTOR) * (is_passed_on ? FOLLOWER_FACTOR : 1);
    *VECTOR_PUSH(search->candidates) = (struct candidate){change, 0, factor, NULL};
}

static void look_at_time(struct search *search, const struct call_pair *pair)
{
    const struct span_totals *good = pair->sides[GOOD].totals;
    const struct span_totals *bad = pair->sides[BAD].totals;
    if (!good || !bad)
        return;
    struct time_change time = compare_self_times(good, bad, search->run_ns);
    if (!time.what)
        return;
    const double *values = time.values_ns;
    const struct comparison *comparison = search->comparison;
    bool may_hide_callees =
        bad->is_java_method ? comparison->traces_other_methods : comparison->unchosen_functions > 0;
    bool follows = fabs(pair->like_for_like_ns) < time.effect_ns / 2;
    struct change change = {
        .subject = pair->name,
        .ratio = time.what,
        .remark = follows ? "by who calls it" : NULL,
        .unit = UNIT_DURATION,
        .values = {values[GOOD], values[BAD]},
        .is_present = {true, true},
        .score = ratio_score((double[]){fmin(values[0], values[1]), fmax(values[0], values[1])}),
        .is_uncertain = may_hide_callees};
    double factor =
        (values[BAD] > values[GOOD] ? 1 : GAIN_FACTOR) * (follows ? FOLLOWER_FACTOR : 1);
    *VECTOR_PUSH(search->candidates) = (struct candidate){change, time.effect_ns, factor, NULL};
}

static bool is_traced_in_both(const struct comparison *comparison, const struct call_pair *pair)
{
    const struct span_totals *totals = any_totals(pair);
    if (!totals->is_java_method || !comparison->traces_other_methods ||
        (pair->sides[GOOD].totals && pair->sides[BAD].totals))
        return true;
    enum side lacking = pair->sides[GOOD].totals ? BAD : GOOD;
    return may_trace_method(comparison->runs[lacking]->scene.model, totals->name);
}

static bool was_chosen_in_both(const struct comparison *comparison, const struct call_pair *pair)
{
    return was_chosen_throughout(comparison->runs[GOOD]->scene.model, pair->name) &&
           was_chosen_throughout(comparison->runs[BAD]->scene.model, pair->name);
}

static void mark_unchosen_functions(struct comparison *comparison, const struct name_table *pairs)
{
    for (size_t i = 0; i < pairs->all.count; i++) {
        struct call_pair *pair = pairs->all.items[i]->record;
        pair->was_unchosen = is_function(pair) && !was_chosen_in_both(comparison, pair);
        comparison->unchosen_functions += pair->was_unchosen;
    }
    /* A count that is not known accounts for no other. */
    for (size_t i = 0; i < pairs->all.count; i++) {
        struct call_pair *pair = pairs->all.items[i]->record;
        if (pair->leader && pair->leader->was_unchosen)
            pair->leader = NULL;
    }
}

/* Where both runs have the call, which of several Exits it takes is news of its own. */
static void speak_for_call(struct comparison *comparison, const struct call_pair *pair)
{
    for (enum side side = GOOD; side <= BAD; side++) {
        const struct span_totals *totals = pair->sides[side].totals;
        if (!totals || totals->is_java_method)
            continue;
        const struct scene *scene = &comparison->runs[side]->scene;
        const struct component *component = totals->entry->component;
        const struct span_totals *other = pair->sides[side == GOOD ? BAD : GOOD].totals;
        speak_for(comparison, component->name, totals->entry->id);
        const id_list *exits = calls_exits_of(scene->calls, totals->entry);
        for (size_t i = 0; i < exits->count; i++) {
            if (!other || exits->count == 1)
                speak_for(comparison, component->name, exits->items[i]);
        }
    }
}

static void add_candidates(const struct search *search)
{
    /* Where no change costs a hundredth of the time, none gets the whole score for its effect. */
    double largest_ns = fmax(search->run_ns / 100, 1);
    for (size_t i = 0; i < search->candidates.count; i++)
        largest_ns = fmax(largest_ns, search->candidates.items[i].effect_ns);
    for (size_t i = 0; i < search->candidates.count; i++) {
        struct candidate *candidate = &search->candidates.items[i];
        candidate->change.score += WHOLE_EFFECT_SCORE * candidate->effect_ns / largest_ns;
        candidate->change.score *= candidate->factor;
        if (add_change(search->comparison, &candidate->change) && candidate->counted)
            speak_for_call(search->comparison, candidate->counted);
    }
}

void compare_calls(struct comparison *comparison)
{
    const struct spans *const runs[] = {run_of_report(comparison->runs[GOOD], "spans")->state,
                                        run_of_report(comparison->runs[BAD], "spans")->state};
    struct search search = {.comparison = comparison,
                            .run_ns =
                                fmin(runs[GOOD]->tree.root.total, runs[BAD]->tree.root.total)};
    comparison->traces_other_methods = !trace_same_methods(comparison->runs[GOOD]->scene.model,
                                                           comparison->runs[BAD]->scene.model);
    struct name_table pairs = {0};
    pair_calls(&pairs, runs);
    mark_unchosen_functions(comparison, &pairs);
    for (size_t i = 0; i < pairs.all.count; i++) {
        const struct call_pair *pair = pairs.all.items[i]->record;
        comparison->has_java_methods |= any_totals(pair)->is_java_method;
        if (!is_traced_in_both(comparison, pair)) {
            comparison->incomparable++;
            continue;
        }
        if (!pair->was_unchosen)
            look_at_calls(&search, pair);
        look_at_exceptions(&search, pair);
        look_at_time(&search, pair);
    }
    add_candidates(&search);
    free(search.candidates.items);
    name_table_free(&pairs);
}
