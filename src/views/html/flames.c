#include "views/html/flames.h"

#include "model/names.h"

/* A table that ends with a stack, and the column that weighs it. */
struct stack_table {
    const char *section;
    const char *table;
    const char *column;
    const char *key; /* by which the script knows the graph */
};

static const struct stack_table stack_tables[] = {
    {"memory", "stacks", "bytes", "live"},
    {"memory", "peak", "bytes", "peak"},
    {"waits", "waits", "total", "waits"},
    {"waits", "waits", "count", "wait-counts"},
};

static void gen_node(const struct page *page, size_t depth, double total, const char *name)
{
    yajl_gen_array_open(page->json);
    gen_number(page->json, (double)depth);
    gen_number(page->json, total);
    gen_shown_text(page, name);
    yajl_gen_array_close(page->json);
}

static double weight_from(const struct call_node *node)
{
    double total = 0;
    for (; node; node = node->next_sibling)
        total += node->total;
    return total;
}

/* Parents first. The light children of a node become one, lest they pass for its own weight. */
static void gen_nodes(const struct page *page, const struct call_tree *tree)
{
    size_t count = 0;
    for (const struct call_node *node = tree->root.first_child; node;) {
        bool is_shown = node->total > 0 && count++ < 4 * page->flame_nodes &&
                        node->total * (double)page->flame_nodes >= tree->root.total;
        if (is_shown) {
            gen_node(page, node->depth, node->total, node->key.name);
        } else {
            if (node->total > 0)
                gen_node(page, node->depth, weight_from(node), "(smaller ones)");
            while (node->next_sibling)
                node = node->next_sibling;
        }
        node = call_tree_next(node, is_shown);
    }
}

static void gen_flame(const struct page *page, const char *key, enum unit unit,
                      const struct call_tree *tree)
{
    if (!(tree->root.total > 0))
        return;
    yajl_gen_map_open(page->json);
    gen_text_member(page->json, "key", key);
    gen_number_member(page->json, "unit", unit);
    gen_array_member(page->json, "nodes");
    gen_nodes(page, tree);
    yajl_gen_array_close(page->json);
    yajl_gen_map_close(page->json);
}

static void add_stack(struct call_tree *tree, struct name_table *names, const char *const *frames,
                      double weight)
{
    size_t count = 0;
    while (frames[count])
        count++;
    struct call_node *node =
        count > 0 ? &tree->root : call_tree_child(tree, &tree->root, "(no stack)");
    while (count > 0)
        node = call_tree_child(tree, node, name_table_find(names, slice_of(frames[--count]))->text);
    node->self += weight;
}

static void gen_flame_of_column(const struct page *page, const char *key, const struct table *table,
                                size_t column)
{
    struct call_tree tree = {0};
    struct name_table names = {0};
    for (size_t i = 0; i < row_count(table); i++) {
        const struct cell *row = row_at(table, i);
        if (row[column].number > 0)
            add_stack(&tree, &names, row[table->column_count - 1].frames, row[column].number);
    }
    call_tree_finish(&tree);
    gen_flame(page, key, table->columns[column].unit, &tree);
    call_tree_free(&tree);
    name_table_free(&names);
}

void gen_flames(const struct page *page, const struct section *section)
{
    if (section->flame)
        gen_flame(page, section->name, section->flame_unit, section->flame);
    for (size_t i = 0; i < COUNT_OF(stack_tables); i++) {
        const struct stack_table *source = &stack_tables[i];
        const struct table *table =
            strcmp(section->name, source->section) == 0 ? find_table(section, source->table) : NULL;
        for (size_t column = 0; table && column < table->column_count; column++) {
            if (strcmp(table->columns[column].key, source->column) == 0)
                gen_flame_of_column(page, source->key, table, column);
        }
    }
}
