/* Events from a stand-in for OpenJ9, through the agent that TDFTRACE_BENCH_AGENT names. */
#include "cases.h"
#include "stand_in.h"

#include <stdlib.h>

#define FIRE(module, id, ...) fire_tracepoint(main_thread.env, module, id, __VA_ARGS__)

static struct java_thread main_thread = {0x1a00, "a thread with a long name"};

static void small(int first, int count)
{
    FOR_EACH_SET(first, count, FIRE("j9vm", 0, "\x06\x04", a->pointer, a->number))
}

static void large(int first, int count)
{
    FOR_EACH_SET(first, count,
                 FIRE("omrport", 0, "\x06\x06\x04\xff", a->pointer, a->size, a->number, a->word))
}

static void eight(int first, int count){
    FOR_EACH_SET(first, count,
                 FIRE("j9codertvm", 0, "\x06\xff\x06\x04\x04\xff\x06\x04", a->pointer, a->name,
                      a->size, a->number, a->flags, a->detail, a, a->number))}

/* The same calls to a listener that does nothing, which is what the JVM spends by itself. */
#define BYPASSING(shape)                                                                           \
    static void shape##_bypassing(int first, int count)                                            \
    {                                                                                              \
        stand_in.bypasses_agent = true;                                                            \
        shape(first, count);                                                                       \
        stand_in.bypasses_agent = false;                                                           \
    }

BYPASSING(small) BYPASSING(large) BYPASSING(eight)

    __attribute__((constructor)) static void add_cases(void)
{
    stand_in.home = ".";
    load_agent(getenv("TDFTRACE_BENCH_AGENT"));
    fire_vm_init(&main_thread);
    add_case("agent small", small, NULL);
    add_case("agent large", large, NULL);
    add_case("agent eight", eight, NULL);
    add_case("bare small", small_bypassing, NULL);
    add_case("bare large", large_bypassing, NULL);
    add_case("bare eight", eight_bypassing, NULL);
}
