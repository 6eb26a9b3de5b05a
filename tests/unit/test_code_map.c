#include "staging.h"

#include "model/stack.h"

struct counting_namer {
    struct code_namer base;
    enum naming answer;
    size_t calls;
    uint64_t address;
};

static enum naming name_with_inlining(struct code_namer *base, const struct mapping *mapping,
                                      uint64_t address, struct source_frames *frames)
{
    (void)mapping;
    static const struct source_frame both[] = {{"inlined", "a.h:1"}, {"holder", NULL}};
    struct counting_namer *namer = (struct counting_namer *)base;
    namer->calls++;
    namer->address = address;
    if (namer->answer == NAMING_WORKS)
        *frames = (struct source_frames){both, COUNT_OF(both)};
    return namer->answer;
}

/* One page holds a library from the time 100, nothing from 200, and another from 300. */
static struct code_map *fill_map(struct stage *stage)
{
    static const struct {
        int64_t since_ns;
        const char *path;
    } objects[] = {{300, "/lib/b.so"}, {100, "/lib/a.so"}, {200, ""}, {100, "/lib/a.so"}};
    struct code_map *map = &stage->process->code;
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        *VECTOR_PUSH(map->mappings) = (struct mapping){.stored = {.start = 0x1000,
                                                                  .end = 0x2000,
                                                                  .bias = 0x1000,
                                                                  .since_ns = objects[i].since_ns},
                                                       .path = objects[i].path,
                                                       .build_id = ""};
    code_map_finish(map);
    return map;
}

static const char *object_at(struct code_map *map, struct code_address address, int64_t time_ns)
{
    const char *object = code_map_find(map, NULL, address, time_ns)->name.object;
    return object ? object : "none";
}

static void an_address_belongs_to_the_object_of_its_time(void **state)
{
    struct code_map *map = fill_map(*state);
    assert_int_equal(map->mappings.count, 3);
    const char *const by_hundred[] = {"none", "/lib/a.so", "none", "/lib/b.so"};
    for (int i = 0; i < 2000; i++) {
        unsigned time_ns = random_below(400);
        assert_string_equal(object_at(map, (struct code_address){0x1010, false}, time_ns),
                            by_hundred[time_ns / 100]);
    }
    assert_int_equal(map->places.count, 4);
}

static void a_return_address_belongs_to_the_call_before_it(void **state)
{
    struct code_map *map = fill_map(*state);
    assert_string_equal(object_at(map, (struct code_address){0x2000, true}, 100), "/lib/a.so");
    assert_string_equal(object_at(map, (struct code_address){0x2000, false}, 100), "none");
    assert_string_equal(object_at(map, (struct code_address){0x1000, true}, 100), "none");
}

static void a_stored_name_holds_only_for_its_own_mapping(void **state)
{
    struct code_map *map = fill_map(*state);
    static const struct source_frame frame = {"stored", NULL};
    *VECTOR_PUSH(map->stored) = (struct code_name){0x1010, 100, 0x1000, "/lib/a.so", {&frame, 1}};
    struct counting_namer namer = {.base.name = name_with_inlining, .answer = NAMING_FILE_GONE};
    struct code_address address = {0x1010, false};
    assert_ptr_equal(code_map_find(map, &namer.base, address, 150)->name.frames.items, &frame);
    assert_int_equal(namer.calls, 0);

    assert_false(code_map_find(map, &namer.base, address, 300)->is_settled);
    assert_int_equal(code_map_find(map, &namer.base, address, 999)->name.frames.count, 0);
    assert_int_equal(namer.calls, 1);
    assert_int_equal(namer.address, 0x10);
    assert_int_equal(map->mappings.items[2].trouble, NAMING_FILE_GONE);
}

static void assert_stack(struct stage *stage, struct slice payload, const char *expected)
{
    struct event event = staged_event(stage, 1, WITH_CODE, 5150);
    event.payload = payload;
    struct arguments arguments;
    event_decode(&event, &arguments);
    struct stack_walk walk;
    assert_int_equal(stack_walk_start(&walk, &event, &arguments), *expected != '\0');
    struct sink text = sink_growing();
    for (struct frame frame; stack_walk_next(&walk, &frame); sink_char(&text, ';'))
        put_frame(&text, &frame);
    assert_string_equal(sink_string(&text), expected);
    sink_free(&text);
}

static void a_stack_has_the_code_arguments_and_what_is_inlined_there(void **state)
{
    struct stage *stage = *state;
    fill_map(stage);
    process_set_clock(stage->process, slice_of("boot"), 5000);
    const uint64_t unnamed[] = {0x1020, 7, 0x9000};
    assert_stack(stage, (struct slice){(const char *)unnamed, sizeof unnamed}, "a.so+0x20;0x9000;");

    struct counting_namer namer = {.base.name = name_with_inlining};
    stage->model.namer = &namer.base;
    const uint64_t named[] = {0x9000, 7, 0x1030};
    assert_stack(stage, (struct slice){(const char *)named, sizeof named},
                 "0x9000;inlined (a.h:1);holder;");
    assert_int_equal(namer.address, 0x2f);
    assert_stack(stage, (struct slice){(const char *)named, sizeof named - 1}, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED_TEST(an_address_belongs_to_the_object_of_its_time),
        STAGED_TEST(a_return_address_belongs_to_the_call_before_it),
        STAGED_TEST(a_stored_name_holds_only_for_its_own_mapping),
        STAGED_TEST(a_stack_has_the_code_arguments_and_what_is_inlined_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
