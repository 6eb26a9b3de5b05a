/* Weights on distinct stacks. Names are compared by address, so they must be interned. */
#ifndef TDFT_ANALYSIS_CALL_TREE_H
#define TDFT_ANALYSIS_CALL_TREE_H

#include "base/hash.h"

/* Stacks that are spelled out take room by the square of their depth. */
enum {
    CALL_TREE_DEPTH_LIMIT = 4096
};

struct call_node {
    struct call_key {
        struct call_node *parent;
        const char *name;
    } key;
    struct call_node *first_child;
    struct call_node *next_sibling;
    struct call_node *latest_child;
    size_t depth;
    uint64_t calls;
    uint64_t unfinished;
    double self;
    double total; /* after call_tree_finish */
    UT_hash_handle hh;
};

/* A zeroed tree is empty. */
struct call_tree {
    struct call_node root;
    struct call_node *hashed;
    struct arena arena;
    size_t node_limit; /* 0: none */
    bool is_cut;       /* by the depth limit */
    bool is_full;      /* by the node limit */
};

/*
 * Past the depth limit, one node named "(deeper calls)" stands for all callers of the last. Past
 * the node limit, one named "(other calls)" stands for all new stacks that begin with its parent.
 */
struct call_node *call_tree_child(struct call_tree *tree, struct call_node *parent,
                                  const char *name);

/* Gives each node the name that `rename` returns for its own, and merges equal stacks. */
void call_tree_rename(struct call_tree *tree,
                      const char *(*rename)(void *context, const char *name), void *context);

/* Sums the totals, and puts the heaviest children first. */
void call_tree_finish(struct call_tree *tree);

/* Parents before children; null after the last. `descends` false skips the node's children. */
const struct call_node *call_tree_next(const struct call_node *node, bool descends);

void call_tree_free(struct call_tree *tree);

#endif
