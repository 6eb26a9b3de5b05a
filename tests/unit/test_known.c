/* Our own table of OpenJ9's tracepoints, against OpenJ9's .dat files. */
#include "unit.h"

#include "defs/catalog.h"
#include "defs/known/table.h"
#include "template/template.h"

#include <stdio.h>

static bool next_argument(struct slice *rest, struct piece *piece)
{
    while (template_next(rest, piece)) {
        assert_null(piece->error);
        if (piece->storage != STORE_NOTHING)
            return true;
    }
    return false;
}

static bool store_the_same(const char *ours, const char *theirs)
{
    struct slice rests[] = {slice_of(ours), slice_of(theirs)};
    for (struct piece a, b;;) {
        bool has_more = next_argument(&rests[0], &a);
        if (has_more != next_argument(&rests[1], &b))
            return false;
        if (!has_more)
            return true;
        if (a.storage != b.storage)
            return false;
    }
}

static size_t count_rows(const char *component, uint16_t id)
{
    size_t count = 0;
    for (const struct known_tracepoint *const *table = known_tables; *table; table++) {
        for (const struct known_tracepoint *known = *table; known->component; known++)
            count += known->id == id && strcmp(known->component, component) == 0;
    }
    return count;
}

static void each_tracepoint_is_there_once(void **state)
{
    (void)state;
    for (const struct known_tracepoint *const *table = known_tables; *table; table++) {
        for (const struct known_tracepoint *known = *table; known->component; known++) {
            if (count_rows(known->component, known->id) != 1)
                fail_msg("%s.%u is there twice", known->component, known->id);
        }
    }
}

static void check_row(const module_list *catalog, const struct known_tracepoint *known)
{
    const struct module *module = catalog_find(catalog, known->component);
    assert_non_null(module);
    assert_in_range(known->id, 0, module->definitions.count - 1);
    const struct tdft_definition *theirs = &module->definitions.items[known->id];
    if (known->type != theirs->type || known->level != theirs->level ||
        !store_the_same(known->format, theirs->format))
        fail_msg("%s.%u has type %u and level %u, with %s", known->component, known->id,
                 theirs->type, theirs->level, theirs->format);
}

static void each_tracepoint_has_the_shape_of_the_real_one(void **state)
{
    (void)state;
    const char *corpus = getenv("TDFTRACE_CORPUS");
    if (!corpus)
        skip();
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/dat", corpus);
    module_list catalog = {0};
    assert_true(catalog_add(&catalog, folder, &(struct diagnostics){.stream = stderr}));
    for (const struct known_tracepoint *const *table = known_tables; *table; table++) {
        for (const struct known_tracepoint *known = *table; known->component; known++)
            check_row(&catalog, known);
    }
    module_list_free(&catalog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tracepoint_is_there_once),
        cmocka_unit_test(each_tracepoint_has_the_shape_of_the_real_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
