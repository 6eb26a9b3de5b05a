#include "reports/spans/tree_table.h"

enum {
    SHOWN_ROWS = 40,
    MOST_ROWS = 1000,
    /* A branch is heavy if it has one part in this many of the time. */
    SHARE_DIVISOR = 200
};

/* No node comes before its parent, so the first few in this order are a tree. */
static int compare_nodes(const struct call_node *a, const struct call_node *b)
{
    return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a->depth, b->depth);
}

static int heaviest_first(const void *left, const void *right)
{
    return compare_nodes(*(const struct call_node *const *)left,
                         *(const struct call_node *const *)right);
}

static bool has_finished_calls(const struct call_node *node)
{
    return node->total > 0 || node->calls > 0;
}

struct cut {
    const struct call_node *lightest; /* that is shown; null if none is */
    size_t equals;                    /* how many may be shown of those that weigh as it does */
    size_t left_out;
};

static struct cut choose_cut(const struct call_tree *tree, size_t fewest_rows)
{
    VECTOR(const struct call_node *) nodes = {0};
    for (const struct call_node *node = tree->root.first_child; node;
         node = call_tree_next(node, has_finished_calls(node))) {
        if (has_finished_calls(node))
            VECTOR_APPEND(nodes, node);
    }
    VECTOR_SORT(nodes, heaviest_first);
    struct cut cut = {.left_out = nodes.count};
    for (size_t i = 0; i < nodes.count && i < MOST_ROWS; i++) {
        const struct call_node *node = nodes.items[i];
        bool is_heavy = node->total > 0 && node->total >= tree->root.total / SHARE_DIVISOR;
        if (i >= fewest_rows && !is_heavy)
            break;
        cut.equals = cut.lightest && compare_nodes(cut.lightest, node) == 0 ? cut.equals + 1 : 1;
        cut.lightest = node;
        cut.left_out--;
    }
    free(nodes.items);
    return cut;
}

static bool passes_cut(struct cut *cut, const struct call_node *node)
{
    if (!cut->lightest || !has_finished_calls(node))
        return false;
    int order = compare_nodes(node, cut->lightest);
    if (order != 0 || cut->equals == 0)
        return order < 0;
    cut->equals--;
    return true;
}

static void note_limits(const struct call_tree *tree, struct section *section)
{
    if (tree->is_cut)
        add_note(section,
                 "The call tree is cut at a depth of %s, and lists the rest under \"(deeper "
                 "calls)\". The table of calls is whole.",
                 spelled(section, UNIT_COUNT, CALL_TREE_DEPTH_LIMIT));
    if (tree->is_full)
        add_note(section,
                 "The call tree holds %s different stacks, and lists later ones under \"(other "
                 "calls)\". The table of calls is whole.",
                 spelled(section, UNIT_COUNT, (double)tree->node_limit));
}

void add_tree_table(const struct call_tree *tree, bool keeps_light_branches,
                    struct section *section)
{
    static const struct column columns[] = {{"name", "Call", UNIT_TEXT},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"total", "Total", UNIT_DURATION},
                                            {"self", "Self", UNIT_DURATION},
                                            {0}};
    struct cut cut = choose_cut(tree, keeps_light_branches ? SHOWN_ROWS : 0);
    struct table *table =
        add_table(section, "tree",
                  cut.left_out ? "Call tree, without its lightest branches" : "Call tree", columns);
    struct sink name = sink_growing();
    for (const struct call_node *node = tree->root.first_child; node;) {
        bool is_shown = passes_cut(&cut, node);
        if (is_shown) {
            sink_rewind(&name, 0);
            sink_repeat(&name, ' ', 2 * (node->depth - 1));
            sink_text(&name, node->key.name);
            ADD_ROW(table, TEXT(sink_string(&name)), NUMBER(node->calls), NUMBER(node->total),
                    NUMBER(node->self));
        }
        node = call_tree_next(node, is_shown);
    }
    sink_free(&name);
    note_limits(tree, section);
    table->is_detail = true;
    table->shown_rows = SHOWN_ROWS;
}
