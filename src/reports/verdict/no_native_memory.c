/* The verdict on exhausted native memory: threads, memory below 4 GB, direct buffers or malloc. */
#include "reports/verdict/families.h"
#include "reports/verdict/javacore_rules.h"
#include "reports/verdict/jvm_options.h"
#include "reports/verdict/standing.h"

/* What the two files say of the failure. A clue that they lack is absent, and never null. */
struct shortage {
    struct slice message;
    const struct clue *no_thread;
    const struct clue *no_low_memory;
    const struct clue *no_memory;
    bool is_for_class;
    const struct javacore *javacore; /* null unless it is of this error */
};

static struct shortage gather(const struct inquiry *inquiry)
{
    static const struct clue absent;
    struct shortage shortage = {slice_of(""), &absent, &absent, &absent, false, NULL};
    const struct trail *trail = inquiry->of_trace.trail;
    const struct clue *clue = inquiry->of_trace.clue;
    if (trail && clue == &trail->latest[ROLE_NO_THREAD]) {
        shortage.no_thread = clue;
    } else if (trail && clue == &trail->latest[ROLE_NO_LOW_MEMORY]) {
        shortage.no_low_memory = clue;
    } else if (trail && clue == &trail->latest[ROLE_NO_MEMORY]) {
        shortage.no_memory = clue;
    } else if (trail) {
        const struct clue *parts = trail->error.parts;
        shortage = (struct shortage){clue_text(&parts[PART_MESSAGE], 1), &parts[PART_NO_THREAD],
                                     &parts[PART_NO_LOW_MEMORY],         &parts[PART_NO_MEMORY],
                                     is_there(&parts[PART_FOR_CLASS]),   NULL};
        for (size_t i = 0; i <= PART_MESSAGE; i++)
            cite_clue(inquiry, &parts[i]);
        clue = NULL;
    }
    if (clue)
        cite_clue(inquiry, clue);
    if (inquiry->of_javacore.cause) {
        shortage.javacore = inquiry->javacore;
        if (inquiry->javacore->event.message)
            shortage.message = slice_of(inquiry->javacore->event.message);
        cite_event(inquiry);
    }
    return shortage;
}

/* Null if the limit is not stated, or is no number. */
static const struct user_limit *find_limit(const struct javacore *javacore, const char *name,
                                           uint64_t *value)
{
    for (size_t i = 0; javacore && i < javacore->limits.count; i++) {
        const struct user_limit *limit = &javacore->limits.items[i];
        if (strcmp(limit->name, name) == 0 && slice_to_decimal(slice_of(limit->soft), value))
            return limit;
    }
    return NULL;
}

static uint64_t bytes_held_by_jvm(const struct javacore *javacore)
{
    return javacore->native_memory.count > 0 ? javacore->native_memory.items[0].bytes : 0;
}

static void cite_use(const struct inquiry *inquiry, const struct memory_use *use)
{
    cite_line(inquiry, use->line, "Native memory, %s: %s in %s allocation%s", use->name,
              spelled_bytes(inquiry, use->bytes),
              spelled(inquiry->section, UNIT_COUNT, (double)use->allocations),
              use->allocations == 1 ? "" : "s");
}

static void cite_use_of(const struct inquiry *inquiry, const struct javacore *javacore,
                        const char *name)
{
    for (size_t i = 0; javacore && i < javacore->native_memory.count; i++) {
        if (slice_contains(slice_of(javacore->native_memory.items[i].name), name)) {
            cite_use(inquiry, &javacore->native_memory.items[i]);
            return;
        }
    }
}

static void cite_largest_use(const struct inquiry *inquiry, const struct javacore *javacore)
{
    const struct memory_use *largest = NULL;
    for (size_t i = 0; javacore && i < javacore->native_memory.count; i++) {
        const struct memory_use *use = &javacore->native_memory.items[i];
        bool is_leaf = i + 1 == javacore->native_memory.count || use[1].depth <= use->depth;
        if (is_leaf && strcmp(use->name, "Java Heap") != 0 && strcmp(use->name, "Other") != 0 &&
            !slice_starts_with(slice_of(use->name), "Unused") &&
            (!largest || use->bytes > largest->bytes))
            largest = use;
    }
    if (largest) {
        cite_use(inquiry, &javacore->native_memory.items[0]);
        cite_use(inquiry, largest);
    }
}

/* The JVM's own count leaves out libraries and malloc's arenas, which can be as much again. */
static bool blames_address_space(const struct inquiry *inquiry, const struct javacore *javacore)
{
    uint64_t bytes = 0;
    const struct user_limit *limit = find_limit(javacore, "RLIMIT_AS", &bytes);
    if (!limit || bytes_held_by_jvm(javacore) < bytes / 4)
        return false;
    cite_line(inquiry, limit->line, "RLIMIT_AS: %s", limit->soft);
    tell_more(inquiry,
              "that points to the limit on address space: %s, of which the JVM's own "
              "allocations took %s",
              spelled_bytes(inquiry, bytes), spelled_bytes(inquiry, bytes_held_by_jvm(javacore)));
    advise(inquiry, "Lift the limit with ulimit -v unlimited (LimitAS= under systemd).");
    return true;
}

/* The limit counts the threads of all the user's processes. */
static bool blames_process_limit(const struct inquiry *inquiry, const struct javacore *javacore)
{
    uint64_t most = 0;
    const struct user_limit *limit = find_limit(javacore, "RLIMIT_NPROC", &most);
    if (!limit || javacore->threads.count < most / 2)
        return false;
    cite_line(inquiry, limit->line, "RLIMIT_NPROC: %s", limit->soft);
    tell_more(inquiry,
              "that points to the user's limit of %ju processes and threads, of which this JVM "
              "had %s%zu",
              (uintmax_t)most, javacore->has_all_threads ? "" : "at least ",
              javacore->threads.count);
    advise(inquiry, "If the threads are needed, raise ulimit -u (LimitNPROC= under systemd).");
    return true;
}

static void describe_threads(const struct inquiry *inquiry, const struct javacore *javacore)
{
    if (blames_process_limit(inquiry, javacore)) {
        set_headline(inquiry, "no more threads: process limit");
    } else if (blames_address_space(inquiry, javacore)) {
        set_headline(inquiry, "no more threads: address space");
        cite_use_of(inquiry, javacore, "Native Stack");
        advise(inquiry, "Or make each thread's native stack smaller, with -Xmso256k.");
    } else {
        set_headline(inquiry, "no more threads");
        tell_more(inquiry,
                  "the system refused a new thread, for a limit on processes or for lack of "
                  "memory (%s)",
                  javacore ? "the javacore does not show which"
                           : "the limits in the javacore can tell which");
        advise(inquiry, "Check ulimit -u, which counts all the user's processes, ulimit -v, the "
                        "container's pids.max, kernel.threads-max and vm.max_map_count.");
    }
    advise(inquiry, "Count the javacore's threads by name: a pool without a bound is the usual "
                    "reason. A larger -Xmx will not help.");
}

static void describe_low_memory(const struct inquiry *inquiry, const struct shortage *shortage)
{
    const char *use = shortage->is_for_class                        ? " for a class"
                      : slice_contains(shortage->message, "JNIEnv") ? " for a new thread"
                                                                    : "";
    set_headline(inquiry, "no native memory below 4 GB");
    const struct clue *class = &inquiry->story->first_low_class;
    int64_t since_ns = elapsed_ns(class->at.time_ns, shortage->no_low_memory->at.time_ns);
    bool began_with_class = is_there(class) && since_ns > 0 && !shortage->is_for_class;
    const char *remark = "though the machine may have plenty";
    if (began_with_class) {
        cite_clue_as(inquiry, class, "The first failure below 4 GB in the trace was for a class");
        remark =
            phrase(inquiry, "and %s earlier none for a class, which hints at a leak of classes",
                   spelled_duration(inquiry, since_ns));
    }
    tell_more(inquiry,
              "there was no room%s below 4 GB, where compressed references keep classes and "
              "threads, %s",
              use, remark);
    cite_use_of(inquiry, shortage->javacore, "Classes");
    cite_use_of(inquiry, shortage->javacore, "Threads");
    if (began_with_class || shortage->is_for_class)
        advise(inquiry, "Look for a leak of classes: in the javacore's CLASSES section, for many "
                        "loaders of one kind, and in the heap dump, for what keeps them.");
    else
        advise(inquiry, "Compare the numbers of classes, class loaders and threads in javacores "
                        "taken some time apart, to see whether any keeps growing.");
    advise(inquiry,
           "If nothing leaks, reserve more memory below 4 GB with -Xmcrs512m, move the heap "
           "out of the way with -Xgc:preferredHeapBase=0x100000000, or lift the limit with "
           "-Xnocompressedrefs. A larger -Xmx will not help.");
}

static void describe_direct_buffers(const struct inquiry *inquiry, const struct javacore *javacore)
{
    struct slice limit = option_value(inquiry->incident, "-XX:MaxDirectMemorySize=");
    set_headline(inquiry, "limit on direct buffers");
    tell_more(inquiry,
              "direct byte buffers reached their own limit, which is separate from the heap's");
    cite_use_of(inquiry, javacore, "Direct Byte Buffers");
    advise(inquiry, "Find what keeps the buffers: -Xdump:heap:events=throw,"
                    "filter=java/lang/OutOfMemoryError,range=1..1 gives a heap dump.");
    if (limit.size > 0)
        advise(inquiry, "If they are all needed, raise -XX:MaxDirectMemorySize=%.*s.",
               SLICE_ARGS(limit));
    else
        advise(inquiry, "If they are all needed, set a larger -XX:MaxDirectMemorySize.");
    if (has_option_with(inquiry->incident, "-Xdisableexplicitgc", "") ||
        has_option_with(inquiry->incident, "-XX:+DisableExplicitGC", ""))
        advise(inquiry, "Allow System.gc() again: it is how the JDK frees unused buffers.");
}

static void describe_malloc(const struct inquiry *inquiry, const struct shortage *shortage)
{
    const struct clue *failure = shortage->no_memory;
    bool is_unsafe = slice_contains(clue_text(failure, 0), "unsafe_mem.c");
    set_headline(inquiry, "native memory%s", is_unsafe ? " for Unsafe or a direct buffer" : "");
    if (clue_has_arguments(failure))
        tell_more(inquiry, "the system refused %s%s",
                  spelled_bytes(inquiry, (uint64_t)clue_number(failure, 1)),
                  is_unsafe                ? " for Unsafe.allocateMemory or a direct buffer"
                  : shortage->is_for_class ? " for a class"
                                           : "");
    else if (!blames_address_space(inquiry, shortage->javacore))
        tell_more(inquiry,
                  "it lacked memory outside the Java heap, and these files do not say which");
    cite_largest_use(inquiry, shortage->javacore);
    advise(inquiry, "Compare the NATIVEMEMINFO sections of javacores taken some time apart, and "
                    "check ulimit -v and the machine's free memory. A larger -Xmx will not help.");
    if (!is_there(failure) && !inquiry->of_trace.cause)
        advise(inquiry, "Ask for the Snap of the same dump: it tells whether the memory had to be "
                        "below 4 GB.");
}

void describe_native_exhaustion(const struct inquiry *inquiry)
{
    struct shortage shortage = gather(inquiry);
    const char *place =
        shortage.javacore ? java_place(inquiry, failing_thread(shortage.javacore)) : "";
    if (shortage.message.size > 0)
        tell(inquiry, "%s got an OutOfMemoryError%s: \"%.*s\".", the_thread(inquiry, true), place,
             SLICE_ARGS(shortage.message));
    else
        tell(inquiry, "%s failed to get native memory%s.", the_thread(inquiry, true), place);

    if (slice_contains(shortage.message, "direct buffer memory"))
        describe_direct_buffers(inquiry, shortage.javacore);
    else if (is_there(shortage.no_low_memory))
        describe_low_memory(inquiry, &shortage);
    else if (is_there(shortage.no_thread) || slice_contains(shortage.message, "thread"))
        describe_threads(inquiry, shortage.javacore);
    else
        describe_malloc(inquiry, &shortage);

    tell_why_only_nearby(inquiry);
    if (inquiry->verdict->certainty == CERTAINTY_LIKELY &&
        inquiry->of_trace.standing == STANDING_LEADS)
        tell(inquiry, " The JVM often survives a first failure; the javacore or its standard "
                      "error would settle it.");
}
