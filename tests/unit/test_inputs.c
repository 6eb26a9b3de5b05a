#include "unit.h"

#include "input/file_input.h"
#include "input/memory_input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void reading_stops_at_the_end(void **state)
{
    (void)state;
    struct log log = {0};
    struct input *input = memory_input("name", slice_of("abcdef"));
    input->log = &log;
    char bytes[8] = "";
    assert_int_equal(input_read(input, 4, bytes, SIZE_MAX), 2);
    assert_string_equal(bytes, "ef");
    assert_int_equal(input_read(input, 6, bytes, 1), 0);
    assert_int_equal(input_read(input, UINT64_MAX, bytes, 2), 0);
    assert_false(input_read_all(input, 5, bytes, 2));
    assert_int_equal(log.bytes_read, 3);
    assert_false(input->is_damaged);
    input_close(input);
}

static void damage_is_counted_once_for_each_place(void **state)
{
    (void)state;
    struct log log = {0};
    const char *name = "name";
    for (uint64_t i = 0; i < 6; i++)
        log_damage(&log, name, i % 2, "what");
    assert_int_equal(log.damage_count, 2);
    for (uint64_t i = 0; i < 100; i++)
        log_damage(&log, name, i, "what");
    assert_int_equal(log.damage_count, DAMAGE_REPORT_LIMIT);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 256; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static struct input *new_file_input(struct open_files *files, struct log *log, char content)
{
    char path[] = P_tmpdir "/tdftrace-input-XXXXXX";
    int fd = mkstemp(path);
    assert_int_equal(write(fd, &content, 1), 1);
    struct input *input = file_input(files, path, fd);
    close(fd);
    input->log = log;
    return input;
}

static void remove_input(struct input *input)
{
    unlink(input->name);
    input_close(input);
}

static void many_files_share_a_few_descriptors(void **state)
{
    (void)state;
    struct log log = {0};
    struct open_files files = {.limit = 3};
    struct input *inputs[20];
    int before = count_descriptors();
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = new_file_input(&files, &log, (char)i);
    for (size_t left = COUNT_OF(inputs); left > 0; remove_input(inputs[--left])) {
        for (int turn = 0; turn < 10; turn++) {
            unsigned i = random_below(left);
            char content;
            assert_true(input_read_all(inputs[i], 0, &content, 1));
            assert_int_equal(content, i);
        }
        assert_in_range(count_descriptors() - before, 1, 3);
    }
    assert_int_equal(count_descriptors(), before);
}

static void another_file_of_the_same_name_is_not_read(void **state)
{
    (void)state;
    struct log log = {0};
    struct open_files files = {.limit = 1};
    struct input *replaced = new_file_input(&files, &log, 'a');
    struct input *other = new_file_input(&files, &log, 'b');
    assert_int_equal(rename(other->name, replaced->name), 0);
    char content;
    assert_int_equal(input_read(replaced, 0, &content, 1), 0);
    assert_true(replaced->is_damaged);
    assert_true(input_read_all(other, 0, &content, 1));
    remove_input(replaced);
    remove_input(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_stops_at_the_end),
        cmocka_unit_test(damage_is_counted_once_for_each_place),
        cmocka_unit_test(many_files_share_a_few_descriptors),
        cmocka_unit_test(another_file_of_the_same_name_is_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
