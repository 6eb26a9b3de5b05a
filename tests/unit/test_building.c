#include "staging.h"

static void processes_of_one_boot_share_a_clock(void **state)
{
    struct stage *stage = *state;
    struct process *first = process_create(&stage->model, "first");
    struct process *second = process_create(&stage->model, "second");
    struct process *elsewhere = process_create(&stage->model, "elsewhere");
    assert_ptr_equal(first->clock, stage->process->clock);
    process_set_clock(first, slice_of("boot a"), 1000);
    process_set_clock(second, slice_of("boot a"), 400);
    process_set_clock(elsewhere, slice_of("boot b"), 400);
    assert_ptr_equal(first->clock, second->clock);
    assert_ptr_not_equal(first->clock, elsewhere->clock);
    assert_int_equal(second->clock->base_ns, 1000);
    assert_int_equal(second->start_offset_ns, -600);
    assert_int_equal(elsewhere->start_offset_ns, 0);
}

static void a_property_keeps_its_first_value(void **state)
{
    struct process *process = ((struct stage *)*state)->process;
    assert_string_equal(process_title(process), "staged");
    process_set_property(process, slice_of("program"), slice_of("one"));
    process_set_property(process, slice_of("program"), slice_of("two"));
    assert_string_equal(process_title(process), "one");
    assert_null(process_property(process, "host"));
}

static void a_thread_is_one_under_all_its_names(void **state)
{
    struct stage *stage = *state;
    const struct thread_name *old = find_writer(stage->process, 26, slice_of("old"));
    const struct thread_name *renamed = find_writer(stage->process, 26, slice_of("new"));
    assert_ptr_equal(find_writer(stage->process, 26, (struct slice){"old\0rest", 8}), old);
    assert_ptr_equal(old->thread, renamed->thread);
    assert_ptr_equal(old->thread->first_name, old);
    assert_ptr_equal(old->next, renamed);
    assert_string_equal(old->thread->label, "26");

    struct process *java = process_create(&stage->model, "java");
    java->summary.flags = SEGMENT_FROM_OPENJ9;
    const struct thread *other = find_writer(java, 26, slice_of("old"))->thread;
    assert_int_equal(other->index, 1);
    assert_string_equal(other->label, "0x1a");
}

static void a_long_name_is_cut(void **state)
{
    struct stage *stage = *state;
    char name[2 * WRITER_NAME_LIMIT];
    memset(name, 'x', sizeof name);
    const char *text = find_writer(stage->process, 1, (struct slice){name, sizeof name})->text;
    assert_int_equal(strlen(text), WRITER_NAME_LIMIT);
}

static void a_tracepoint_is_made_once_even_without_a_definition(void **state)
{
    struct stage *stage = *state;
    const struct tracepoint *known = component_tracepoint(stage->component, WITH_CODE);
    const struct tracepoint *unknown = component_tracepoint(stage->component, 900);
    assert_ptr_equal(component_tracepoint(stage->component, WITH_CODE), known);
    assert_string_equal(known->arguments[1].name, "n");
    assert_null(unknown->definition);
    assert_string_equal(tracepoint_name(unknown), "m.900");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED_TEST(processes_of_one_boot_share_a_clock),
        STAGED_TEST(a_property_keeps_its_first_value),
        STAGED_TEST(a_thread_is_one_under_all_its_names),
        STAGED_TEST(a_long_name_is_cut),
        STAGED_TEST(a_tracepoint_is_made_once_even_without_a_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
