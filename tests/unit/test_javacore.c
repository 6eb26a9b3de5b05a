/* The reader of javacores, on lines as various JVMs write them. */
#include "unit.h"

#include "base/calendar.h"
#include "input/memory_input.h"
#include "jvm_files/javacore/options.h"
#include "jvm_files/javacore/reading.h"
#include "model/building.h"
#include "model/javacore.h"

#define TITLE "0SECTION       TITLE subcomponent dump routine\n"
#define LOCKS "0SECTION       LOCKS subcomponent dump routine\n"
#define THREADS "0SECTION       THREADS subcomponent dump routine\n"
#define END "NULL           ---- END OF DUMP ----\n"

static struct model model;

static int forget(void **state)
{
    (void)state;
    model_free(&model);
    model = (struct model){0};
    return 0;
}

static const struct javacore *parsed(const char *text)
{
    struct log silent = {0};
    struct input *input = memory_input("javacore.txt", slice_of(text));
    input->log = &silent;
    assert_true(is_javacore(input, slice_of(text)));
    assert_true(read_javacore(&model, input));
    input_close(input);
    return model.javacores.items[model.javacores.count - 1];
}

static void only_telling_options_are_kept(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-Xmx2g", "-Xmx2g"},
        {"-XX:MaxRAMPercentage=75.0", "-XX:MaxRAMPercentage=75.0"},
        {"-Xgcpolicy:balanced", "-Xgcpolicy:balanced"},
        {"-XX:-UseContainerSupport", "-XX:-UseContainerSupport"},
        {"-Xdump:java+snap:events=throw,filter=a/B", "-Xdump:java+snap:events=throw,filter=a/B"},
        {"-Xdump:none", "-Xdump:none"},
        {"-Xdump:tool:exec=mail -p secret,events=gpf", "-Xdump:tool:events=gpf,..."},
        {"-Xdump:tool:exec=\"a,filter=secret\"", "-Xdump:tool:..."},
        {"-Xdump:directory=/secret:x", "-Xdump:..."},
        {"-Xtrace:none,maximal={a,b},output=secret", "-Xtrace:none,maximal={a,b},..."},
        {"-Xshareclasses:name=a -Dkey=secret", "-Xshareclasses:..."},
        {"-agentlib:jdwp=password=secret", "-agentlib:jdwp=..."},
        {"-javaagent:/a.jar", "-javaagent:/a.jar"},
        {"-Dpassword=secret", ""},
        {"-Xmx2g -Dkey=secret", ""},
        {"-Xmxsecret", ""},
        {"-XX:OnOutOfMemoryError=mail secret", ""},
        {"secret", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sink kept = sink_growing();
        put_telling_part(&kept, slice_of(cases[i][0]));
        assert_string_equal(sink_string(&kept), cases[i][1]);
        sink_free(&kept);
    }
}

static void events_have_details_and_messages(void **state)
{
    (void)state;
    const struct javacore *javacore = parsed(
        TITLE "1TISIGINFO Dump Event \"uncaught\" (8000) Detail \"a/B\" \"no \"x\"\r\nhere\" "
              "received \r\n" END);
    assert_string_equal(javacore->event.name, "uncaught");
    assert_string_equal(javacore->event.detail, "a/B");
    assert_string_equal(javacore->event.message, "no \"x\"\nhere");
    assert_int_equal(javacore->event.line.number, 2);
    javacore = parsed(TITLE "1TISIGINFO Dump Event \"vmstop\" (2) Detail \"#01\" received\n");
    assert_string_equal(javacore->event.detail, "#01");
    assert_null(javacore->event.message);
    javacore = parsed(TITLE "1TISIGINFO Dump Requested By User (00100000) Through JVMTI\n");
    assert_string_equal(javacore->event.name, "request");
}

static void the_zone_is_known_only_if_it_is_given(void **state)
{
    (void)state;
#define LOCAL "1TIDATETIME Date: 1970/01/02 at 05:30:00:250\n"
    const int64_t ahead_ns = NS_PER_SECOND * 330 * 60;
    const struct javacore *javacore = parsed(TITLE LOCAL);
    assert_int_equal(javacore->local_ns, NS_PER_SECOND * 86400 + ahead_ns + 250 * NS_PER_MS);
    assert_false(javacore->has_zone);
    assert_false(parsed(TITLE LOCAL "1TITIMEZONE Timezone: (unavailable)\n")->has_zone);
    assert_int_equal(parsed(TITLE LOCAL "1TITIMEZONE Timezone: UTC-5:30 (X)\n")->zone_ns,
                     -ahead_ns);
    javacore = parsed(TITLE "1TIDATETIMEUTC Date: 1970/01/02 at 00:00:00:251 (UTC)\n" LOCAL);
    assert_int_equal(javacore->zone_ns, ahead_ns);
}

static void faults_and_memory_are_read(void **state)
{
    (void)state;
    const struct javacore *javacore =
        parsed(TITLE "1XHEXCPCODE Signal_Number: 0000000B\n"
                     "1XHEXCPCODE J9Generic_Signal_Number: 00000018\n"
                     "1XHEXCPMODULE Module: /lib/a b.so\n"
                     "1XHEXCPMODULE Module_base_address: 00007F00\n"
                     "1XHEXCPMODULE Compiling method: a/B.c()V\n"
                     "2CIUSERLIMIT RLIMIT_NPROC     40    50\n"
                     "3CICGRPINFO Memory Limit : 1024 bytes\n"
                     "3CICGRPINFO Memory + Swap Limit : 2048 bytes\n"
                     "2MEMUSER |  |\n"
                     "3MEMUSER |  +--Memory Manager (GC): 69,035,160 bytes / 366 allocations\n");
    assert_int_equal(javacore->fault.signal, 11);
    assert_string_equal(javacore->fault.module.text, "/lib/a b.so");
    assert_string_equal(javacore->fault.compiling_method.text, "a/B.c()V");
    assert_string_equal(javacore->limits.items[0].soft, "40");
    assert_string_equal(javacore->container_memory_limit.text, "1024");
    assert_int_equal(javacore->native_memory.count, 1);
    assert_string_equal(javacore->native_memory.items[0].name, "Memory Manager (GC)");
    assert_int_equal(javacore->native_memory.items[0].depth, 3);
    assert_int_equal(javacore->native_memory.items[0].bytes, 69035160);
}

static void a_cycle_has_each_thread_once(void **state)
{
    (void)state;
#define OPEN_CYCLE                                                                                 \
    "1LKDEADLOCK Deadlock detected !!!\n2LKDEADLOCKTHR Thread \"a\" (0x10)\n"                      \
    "4LKDEADLOCKOBJ a/Sync@0x1\n2LKDEADLOCKTHR Thread \"a\" (0x20)\n"                              \
    "4LKDEADLOCKREG Thread global lock (0x2)\n"
    const struct javacore *javacore =
        parsed(TITLE LOCKS OPEN_CYCLE "2LKDEADLOCKTHR Thread \"a\" (0x10)\n" OPEN_CYCLE);
    assert_int_equal(javacore->cycles.count, 2);
    const struct java_cycle *cycles = javacore->cycles.items;
    assert_true(cycles[0].is_whole);
    assert_int_equal(cycles[0].links.count, 2);
    assert_string_equal(cycles[0].links.items[0].lock, "a/Sync@0x1");
    assert_string_equal(cycles[0].links.items[1].lock, "Thread global lock (0x2)");
    assert_false(cycles[1].is_whole);
    assert_false(javacore->has_all_locks);
    assert_true(parsed(TITLE LOCKS THREADS)->has_all_locks);
    assert_false(parsed(TITLE LOCKS "1INTERNAL An exception occurred\n" THREADS)->has_all_locks);
}

static void frames_go_to_their_own_thread(void **state)
{
    (void)state;
#define THREAD "3XMTHREADINFO \"a\" J9VMThread:0x10, j9thread_t:0x1, state:CW, prio=5\n"
    const struct javacore *javacore = parsed(
        TITLE THREADS "1XMCURTHDINFO Current thread\n" THREAD
                      "4XESTACKTRACE at a/B.c(B.java:7(Compiled Code))\n"
                      "5XESTACKTRACE (entered lock: a/B@0x1, entry count: 1)\n"
                      "4XENATIVESTACK f+0x16 (0x7F01 [libstdc++.so+0x11ba])\n"
                      "4XENATIVESTACK  (0x7F02 [<unknown>+0x0])\n"
                      "4XENATIVESTACK 0x7F03\n"
                      "1XMTHDINFO Thread Details\n" THREAD "4XESTACKTRACE at a/B.again(B.java:7)\n"
                      "3XMTHREADINFO Anonymous native thread\n"
                      "3XMVTHDINFO \"v\" J9VMContinuation:0x20\n"
                      "4XESTACKTRACE at a/B.virtual(B.java:7)\n" END);
    assert_true(javacore->has_all_threads);
    assert_false(javacore->is_cut);
    assert_int_equal(javacore->threads.count, 2);
    assert_int_equal(javacore->unmounted_threads, 1);
    assert_null(javacore->threads.items[1]->name);
    assert_int_equal(javacore->threads.items[1]->frames.count, 0);
    const struct java_thread *thread = javacore->current_thread;
    assert_ptr_equal(thread, javacore_thread(javacore, 0x10));
    assert_string_equal(thread->state, "CW");
    assert_int_equal(thread->frames.count, 1);
    assert_string_equal(thread->frames.items[0].method, "a/B.c");
    assert_string_equal(thread->frames.items[0].place, "B.java:7");
    const struct native_frame *frames = thread->native_frames.items;
    assert_string_equal(frames[0].symbol, "f");
    assert_string_equal(frames[0].object, "libstdc++.so");
    assert_int_equal(frames[0].offset, 0x11ba);
    assert_null(frames[1].object);
    assert_int_equal(frames[2].address, 0x7f03);
}

static void half_a_line_is_not_believed(void **state)
{
    (void)state;
    const struct javacore *javacore = parsed(TITLE "1CIPROCESSID Process ID: 19");
    assert_true(javacore->is_cut);
    assert_int_equal(javacore->pid, 0);
}

static void a_second_javacore_is_not_mixed_in(void **state)
{
    (void)state;
    const struct javacore *javacore = parsed(
        "JVMDUMP039I\n" TITLE "1CIPROCESSID Process ID: 1\n" TITLE "1CIPROCESSID Process ID: 2\n");
    assert_int_equal(javacore->pid, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_telling_options_are_kept),
        cmocka_unit_test(events_have_details_and_messages),
        cmocka_unit_test(the_zone_is_known_only_if_it_is_given),
        cmocka_unit_test(faults_and_memory_are_read),
        cmocka_unit_test(a_cycle_has_each_thread_once),
        cmocka_unit_test(frames_go_to_their_own_thread),
        cmocka_unit_test(half_a_line_is_not_believed),
        cmocka_unit_test(a_second_javacore_is_not_mixed_in),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}
