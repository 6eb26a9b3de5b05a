#include "unit.h"

#include "analysis/call_tree.h"

static const char a[] = "a", b[] = "b", c[] = "c";

static void a_full_tree_stops_growing_and_keeps_all_weight(void **state)
{
    (void)state;
    struct call_tree tree = {.node_limit = 10};
    for (unsigned path = 0; path < 256; path++) {
        struct call_node *node = &tree.root;
        for (unsigned bit = 0; bit < 8; bit++)
            node = call_tree_child(&tree, node, path >> bit & 1 ? a : b);
        node->self++;
    }
    call_tree_finish(&tree);
    assert_true(tree.is_full);
    assert_in_range(HASH_COUNT(tree.hashed), 10, 21);
    assert_true(tree.root.total == 256);
    call_tree_free(&tree);
}

static const char *b_to_a(void *context, const char *name)
{
    (void)context;
    return name == b ? a : name;
}

static void renaming_merges_equal_stacks(void **state)
{
    (void)state;
    struct call_tree tree = {0};
    call_tree_child(&tree, call_tree_child(&tree, &tree.root, a), c)->self = 1;
    call_tree_child(&tree, call_tree_child(&tree, &tree.root, b), c)->self = 2;
    call_tree_rename(&tree, b_to_a, NULL);
    call_tree_finish(&tree);
    assert_int_equal(HASH_COUNT(tree.hashed), 2);
    assert_ptr_equal(tree.root.first_child->key.name, a);
    assert_true(tree.root.first_child->first_child->self == 3);
    call_tree_free(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_tree_stops_growing_and_keeps_all_weight),
        cmocka_unit_test(renaming_merges_equal_stacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
