#include "reports/diff/call_pairs.h"

#include "reports/diff/changes.h"
#include "reports/diff/java_runs.h"

struct edge {
    struct name *caller; /* null at the top of a stack */
    struct name *callee;
    double calls[2];
    double self_ns[2];
};

/* The calls that one name gets from others. */
struct inflow {
    double calls[2];
    double expected; /* in the bad run, had each caller called it as it did in the good one */
    struct call_pair *main_caller; /* whose calls changed most */
    double main_change;
};

static void add_totals(struct call_figures *figures, const struct span_totals *totals)
{
    if (!figures->totals || totals->self.count > figures->totals->self.count)
        figures->totals = totals;
    figures->calls += (double)(totals->self.count + totals->unfinished);
    figures->self_ns += totals->times.self_ns;
    figures->exceptions += (double)totals->exceptions;
    figures->own_exceptions += (double)totals->own_exceptions;
}

/* `aliases` gets the pair of each name as the run spells it. */
static void add_names(struct name_table *pairs, struct name_table *aliases,
                      const struct spans *spans, enum side side)
{
    struct sink key = sink_growing();
    for (size_t i = 0; i < spans->totals.count; i++) {
        const struct span_totals *totals = &spans->totals.items[i];
        if (!totals->name)
            continue;
        sink_rewind(&key, 0);
        (totals->is_java_method ? put_stable_name : sink_put)(&key, slice_of(totals->name));
        struct name *name = name_table_find(pairs, sink_slice(&key));
        struct call_pair *pair = name->record;
        pair->name = name->text;
        add_totals(&pair->sides[side], totals);
        *(struct name **)name_table_find(aliases, slice_of(totals->name))->record = name;
    }
    sink_free(&key);
}

/* Null for the root, and for the nodes that stand for many calls. */
static struct name *pair_of(const struct name_table *aliases, const struct call_node *node)
{
    const struct name *alias = name_table_get(aliases, slice_of(node->key.name));
    return alias && node->key.parent ? *(struct name **)alias->record : NULL;
}

static void add_edges(struct name_table *edges, const struct name_table *aliases,
                      const struct call_tree *tree, enum side side)
{
    for (const struct call_node *node = tree->root.first_child; node;
         node = call_tree_next(node, true)) {
        struct name *const ends[] = {pair_of(aliases, node->key.parent), pair_of(aliases, node)};
        if (!ends[1])
            continue;
        struct edge *edge = name_table_find(edges, BYTES_OF(ends))->record;
        edge->caller = ends[0];
        edge->callee = ends[1];
        edge->calls[side] += (double)(node->calls + node->unfinished);
        edge->self_ns[side] += node->self;
    }
}

static void add_inflow(struct inflow *inflow, const struct edge *edge)
{
    struct call_pair *caller = edge->caller ? edge->caller->record : NULL;
    inflow->calls[GOOD] += edge->calls[GOOD];
    inflow->calls[BAD] += edge->calls[BAD];
    if (!caller)
        inflow->expected += edge->calls[GOOD];
    else if (caller->sides[GOOD].calls == 0)
        inflow->expected += edge->calls[BAD];
    else
        inflow->expected +=
            edge->calls[GOOD] * caller->sides[BAD].calls / caller->sides[GOOD].calls;
    double change = fabs(edge->calls[BAD] - edge->calls[GOOD]);
    if (change > inflow->main_change) {
        inflow->main_caller = caller;
        inflow->main_change = change;
    }
}

/* Whether its callers' counts account for most of the change. Its recursion grows in step. */
static bool follows_callers(const struct call_pair *pair, const struct inflow *inflow)
{
    enum side model = inflow->calls[GOOD] > 0 ? GOOD : BAD;
    if (!inflow->main_caller || inflow->calls[model] == 0)
        return false;
    double expected = inflow->expected * pair->sides[model].calls / inflow->calls[model];
    double calls = pair->sides[BAD].calls;
    return fabs(calls - expected) < fabs(calls - pair->sides[GOOD].calls) / 2;
}

static void find_leaders(const struct name_table *pairs, const struct name_table *edges)
{
    struct inflow *inflows = allocate(pairs->all.count + 1, sizeof *inflows);
    for (size_t i = 0; i < edges->all.count; i++) {
        const struct edge *edge = edges->all.items[i]->record;
        if (edge->caller != edge->callee)
            add_inflow(&inflows[edge->callee->index], edge);
    }
    for (size_t i = 0; i < pairs->all.count; i++) {
        struct call_pair *pair = pairs->all.items[i]->record;
        pair->leader = follows_callers(pair, &inflows[i]) ? inflows[i].main_caller : NULL;
    }
    free(inflows);
}

/* A shared helper, such as one that waits, takes as long as each of its callers asks. */
static void share_out_time(const struct edge *edge)
{
    struct call_pair *callee = edge->callee->record;
    struct call_pair *caller = edge->caller ? edge->caller->record : NULL;
    const struct call_figures *good = &callee->sides[GOOD];
    if (good->calls == 0)
        return;
    bool has_new_caller = caller && caller->sides[GOOD].calls == 0;
    double usual_ns = edge->calls[GOOD] > 0 ? edge->self_ns[GOOD] / edge->calls[GOOD]
                                            : good->self_ns / good->calls;
    if (!has_new_caller)
        callee->like_for_like_ns += edge->self_ns[BAD] - usual_ns * edge->calls[BAD];
    /* A callee that follows its caller is credited whole, later. */
    if (!caller || caller == callee || callee->leader)
        return;
    caller->count_effect_ns +=
        has_new_caller
            ? edge->self_ns[BAD]
            : edge->self_ns[GOOD] * fabs(caller->sides[BAD].calls / caller->sides[GOOD].calls - 1);
}

static double own_count_effect_ns(const struct call_pair *pair)
{
    const struct call_figures *good = &pair->sides[GOOD];
    const struct call_figures *bad = &pair->sides[BAD];
    const struct call_figures *busier = bad->calls > good->calls ? bad : good;
    return fabs(bad->calls - good->calls) * busier->self_ns / busier->calls;
}

/* Gives each pair's effect to the head of its chain of leaders too. */
static void credit_leaders(const struct name_table *pairs)
{
    const size_t longest_chain = 256;
    double *effects_ns = allocate(pairs->all.count + 1, sizeof *effects_ns);
    for (size_t i = 0; i < pairs->all.count; i++) {
        struct call_pair *pair = pairs->all.items[i]->record;
        pair->count_effect_ns += own_count_effect_ns(pair);
        effects_ns[i] = pair->count_effect_ns;
    }
    for (size_t i = 0; i < pairs->all.count; i++) {
        struct call_pair *pair = pairs->all.items[i]->record;
        struct call_pair *head = pair;
        for (size_t steps = 0; head->leader && steps < longest_chain; steps++) {
            head = head->leader;
            /* Calls that recur through each other cannot all follow. */
            if (head == pair)
                pair->leader = NULL;
        }
        if (head == pair)
            continue;
        head->count_effect_ns += effects_ns[i];
        head->leads_a_change |= counts_differ(pair->sides[GOOD].calls, pair->sides[BAD].calls);
    }
    free(effects_ns);
}

void pair_calls(struct name_table *pairs, const struct spans *const runs[2])
{
    struct name_table aliases = {.record_size = sizeof(struct name *)};
    struct name_table edges = {.record_size = sizeof(struct edge)};
    pairs->record_size = sizeof(struct call_pair);
    for (enum side side = GOOD; side <= BAD; side++) {
        add_names(pairs, &aliases, runs[side], side);
        add_edges(&edges, &aliases, &runs[side]->tree, side);
    }
    find_leaders(pairs, &edges);
    for (size_t i = 0; i < edges.all.count; i++)
        share_out_time(edges.all.items[i]->record);
    credit_leaders(pairs);
    name_table_free(&aliases);
    name_table_free(&edges);
}
