#include "analysis/call_tree.h"

static const char other_calls[] = "(other calls)";

static struct call_node *find_child(struct call_tree *tree, struct call_node *parent,
                                    const char *name)
{
    if (parent->latest_child && parent->latest_child->key.name == name)
        return parent->latest_child;
    struct call_key key;
    memset(&key, 0, sizeof key);
    key.parent = parent;
    key.name = name;
    struct call_node *child;
    HASH_FIND(hh, tree->hashed, &key, sizeof key, child);
    if (!child && tree->node_limit && HASH_COUNT(tree->hashed) >= tree->node_limit) {
        tree->is_full = true;
        if (parent->key.name == other_calls)
            return parent;
        key.name = other_calls;
        HASH_FIND(hh, tree->hashed, &key, sizeof key, child);
    }
    if (!child) {
        child = arena_allocate(&tree->arena, sizeof *child);
        *child = (struct call_node){.key = key, .depth = parent->depth + 1};
        HASH_ADD(hh, tree->hashed, key, sizeof key, child);
    }
    return parent->latest_child = child;
}

struct call_node *call_tree_child(struct call_tree *tree, struct call_node *parent,
                                  const char *name)
{
    static const char deeper_calls[] = "(deeper calls)";
    if (parent->depth == CALL_TREE_DEPTH_LIMIT) {
        tree->is_cut = true;
        parent = find_child(tree, parent, deeper_calls);
    } else if (parent->depth > CALL_TREE_DEPTH_LIMIT) {
        parent = parent->key.parent;
    }
    return find_child(tree, parent, name);
}

void call_tree_rename(struct call_tree *tree,
                      const char *(*rename)(void *context, const char *name), void *context)
{
    struct call_tree old = *tree;
    *tree = (struct call_tree){.is_cut = old.is_cut};
    /* Parents were added before their children. Each leaves its successor in `latest_child`. */
    for (struct call_node *node = old.hashed; node; node = node->hh.next) {
        struct call_node *parent = node->depth == 1 ? &tree->root : node->key.parent->latest_child;
        node->latest_child = find_child(tree, parent, rename(context, node->key.name));
        node->latest_child->self += node->self;
        node->latest_child->calls += node->calls;
    }
    call_tree_free(&old);
}

static int deepest_first(const struct call_node *a, const struct call_node *b)
{
    return COMPARE(b->depth, a->depth);
}

static int lightest_first(const struct call_node *a, const struct call_node *b)
{
    return a->total != b->total ? COMPARE(a->total, b->total) : strcmp(b->key.name, a->key.name);
}

void call_tree_finish(struct call_tree *tree)
{
    HASH_SORT(tree->hashed, deepest_first);
    for (struct call_node *node = tree->hashed; node; node = node->hh.next) {
        node->total += node->self;
        node->key.parent->total += node->total;
    }
    HASH_SORT(tree->hashed, lightest_first);
    for (struct call_node *node = tree->hashed; node; node = node->hh.next) {
        node->next_sibling = node->key.parent->first_child;
        node->key.parent->first_child = node;
    }
}

const struct call_node *call_tree_next(const struct call_node *node, bool descends)
{
    if (descends && node->first_child)
        return node->first_child;
    while (node && !node->next_sibling)
        node = node->key.parent;
    return node ? node->next_sibling : NULL;
}

void call_tree_free(struct call_tree *tree)
{
    HASH_CLEAR(hh, tree->hashed);
    arena_free(&tree->arena);
}
