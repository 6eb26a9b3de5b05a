#include "reports/jit/troubles.h"

static const struct {
    const char *title;
    int importance;
    const char *finding; /* null for what is everyday. A crash's goes on with its method */
} kinds[JIT_TROUBLE_COUNT] = {
    [JIT_FATAL_CRASH] = {"fatal crash", GRAVE,
                         "The JIT crashed and ended the JVM. To run on, leave out the method with "
                         "-Xjit:exclude={METHOD}. It was compiling "},
    [JIT_SURVIVED_CRASH] = {"crash, survived", WORRYING,
                            "The JIT crashed and carried on. It was compiling "},
    [JIT_CODE_CACHE_FULL] = {"code cache full", WORRYING,
                             "The JIT's code cache was full, so methods that were not yet compiled "
                             "stayed interpreted. Raise it with -Xcodecachetotal."},
    [JIT_DATA_CACHE_FULL] = {"data cache full", WORRYING,
                             "The JIT's data cache was full, so methods that were not yet compiled "
                             "stayed interpreted. Raise it with -Xjit:dataTotal=KB."},
    [JIT_MANY_FAILURES] = {"many failures", NOTABLE,
                           "The JIT warned of many failed compilations. -Xjit:verbose={compileEnd} "
                           "logs their reasons."},
    [JIT_NO_SCRATCH_MEMORY] = {"out of scratch memory", NOTABLE,
                               "A compilation ran out of the JIT's scratch memory."},
    [JIT_AOT_UNUSABLE] = {"AOT code unusable", NOTABLE,
                          "The AOT code in the shared cache does not suit this JVM, so none is "
                          "loaded. Make the cache again with this JVM and its options."},
    [JIT_CODE_OUTDATED] = {"code dropped: a new class broke its assumptions", 0, NULL},
    [JIT_CODE_UNLOADED] = {"code dropped: an inlined class was unloaded", 0, NULL},
};

void count_jit_trouble(struct jit_troubles *troubles, enum jit_trouble kind,
                       const struct event *event, const struct arguments *arguments)
{
    if (troubles->kinds[kind].count++ > 0)
        return;
    troubles->kinds[kind].first_ns = event->time_ns;
    if (kind == JIT_FATAL_CRASH || kind == JIT_SURVIVED_CRASH)
        troubles->kinds[kind].method = shortened(arguments->values[0].text);
}

void add_jit_troubles(const struct jit_troubles *troubles, struct section *section)
{
    static const struct column columns[] = {{"event", "Event", UNIT_TEXT},
                                            {"count", "Count", UNIT_COUNT},
                                            {"first", "First", UNIT_TIME},
                                            {"method", "Method", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "events", "Other events", columns);
    for (size_t kind = 0; kind < JIT_TROUBLE_COUNT; kind++) {
        const char *method = troubles->kinds[kind].method.text;
        if (troubles->kinds[kind].count == 0)
            continue;
        ADD_ROW(table, TEXT(kinds[kind].title), NUMBER(troubles->kinds[kind].count),
                TIME(troubles->kinds[kind].first_ns), TEXT(*method ? method : NULL));
        if (kinds[kind].finding)
            add_finding(section, kinds[kind].importance, "%s%s%s", kinds[kind].finding, method,
                        *method ? "." : "");
    }
}
