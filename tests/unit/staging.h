/* A model with one process and one module, and events for it, made without any file. */
#ifndef TDFT_TESTS_UNIT_STAGING_H
#define TDFT_TESTS_UNIT_STAGING_H

#include "unit.h"

#include "defs/dat.h"
#include "model/building.h"
#include "model/definitions.h"
#include "model/tracepoints.h"

enum {
    OUTER_ENTRY,
    OUTER_EXIT,
    INNER_ENTRY,
    INNER_EXIT,
    PLAIN,
    DETAIL, /* of level 5 */
    WITH_CODE,
    STAGED_COUNT,
    LOSS = STAGED_COUNT
};

struct stage {
    struct model model;
    struct process *process;
    struct component *component;
};

static inline int stage_open(void **state)
{
    static const char definitions[] = "5.1\n"
                                      "m.0 2 1 1 N Trc_M_outer_Entry \" >outer\"\n"
                                      "m.1 4 1 1 N Trc_M_outer_Exit \" <outer\"\n"
                                      "m.2 2 1 1 N Trc_M_inner_Entry \" >inner\"\n"
                                      "m.3 4 1 1 N Trc_M_inner_Exit \" <inner\"\n"
                                      "m.4 0 1 1 N Trc_M_plain \"  plain\"\n"
                                      "m.5 0 1 5 N Trc_M_detail \"  detail\"\n"
                                      "m.6 0 1 1 N Trc_M_code \"  at=%C n=%llu from=%R\"\n";
    struct stage *stage = *state = allocate(1, sizeof *stage);
    dat_parse("m.dat", slice_of(definitions), &stage->model.catalog, &(struct diagnostics){0});
    stage->model.has_given_definitions = true;
    stage->process = process_create(&stage->model, "staged");
    stage->process->encoding.pointer_size = 8;
    stage->process->options = "maximal=all{level1}\n";
    stage->component = component_create(stage->process, slice_of("m"), slice_of(""));
    stage->component->module = find_definitions(stage->process, "m");
    return stage->component->module ? 0 : -1;
}

static inline int stage_close(void **state)
{
    struct stage *stage = *state;
    model_free(&stage->model);
    free(stage);
    return 0;
}

#define STAGED_TEST(test) cmocka_unit_test_setup_teardown(test, stage_open, stage_close)

static inline struct event staged_event(struct stage *stage, uint64_t thread, uint32_t id,
                                        int64_t time_ns)
{
    struct event event = {.time_ns = time_ns,
                          .steady_ns = time_ns,
                          .writer = find_writer(stage->process, thread, slice_of("worker"))};
    if (id != LOSS) {
        event.tracepoint = component_tracepoint(stage->component, id);
        event.payload = slice_of("");
        event.stored_size = sizeof(struct record_header);
    }
    return event;
}

#endif
