/* The THREADS section. A name can hold anything, so fields are looked for from the line's end. */
#include "base/calendar.h"
#include "jvm_files/javacore/parser.h"

enum {
    CPU_SECONDS_LIMIT = 1000 * 1000 * 1000
};

static void start_current_thread(struct parser *parser, struct slice content)
{
    (void)content;
    parser->thread = NULL;
    parser->expects_current_thread = true;
}

static void start_other_part(struct parser *parser, struct slice content)
{
    (void)content;
    parser->thread = NULL;
    parser->expects_current_thread = false;
}

/* Its frames have the same tags as those of the thread before it. */
static void start_unmounted_thread(struct parser *parser, struct slice content)
{
    start_other_part(parser, content);
    parser->javacore->unmounted_threads++;
}

/* "name" J9VMThread:0x..., omrthread_t:0x..., state:R, prio=5; or: Anonymous native thread */
static void start_thread(struct parser *parser, struct slice content)
{
    struct javacore *javacore = parser->javacore;
    bool is_current = parser->expects_current_thread;
    start_other_part(parser, content);
    struct slice name = slice_of("");
    struct slice fields = slice_of("");
    bool is_attached = slice_take_prefix(&content, "\"") &&
                       split_at_last(content, "\" J9VMThread:", &name, &fields);
    uint64_t id = leading_hex(fields);
    /* Some JVMs list the current thread again among the others. */
    if (javacore_thread(javacore, id))
        return;
    struct java_thread *thread = arena_allocate(&javacore->arena, sizeof *thread);
    thread->index = javacore->threads.count;
    *VECTOR_PUSH(javacore->threads) = parser->thread = thread;
    thread->name = is_attached ? arena_copy(&javacore->arena, name) : NULL;
    thread->id = id;
    thread->line = parser->line;
    struct slice state = text_after(fields, " state:");
    thread->state = keep_text(parser, slice_take_word(&state));
    if (id != 0)
        HASH_ADD(hh, javacore->threads_by_id, id, sizeof thread->id, thread);
    if (is_current)
        javacore->current_thread = thread;
}

static void read_native_id(struct parser *parser, struct slice content)
{
    if (parser->thread)
        parser->thread->native_id = leading_hex(text_after(content, "native thread ID:"));
}

/* Of a text that starts with seconds, such as "0.104165938". */
static bool parse_cpu_time(struct slice text, int64_t *cpu_ns)
{
    uint64_t seconds;
    if (!slice_to_decimal(slice_take_digits(&text), &seconds) || seconds > CPU_SECONDS_LIMIT)
        return false;
    *cpu_ns = (int64_t)seconds * NS_PER_SECOND;
    slice_take_prefix(&text, ".");
    struct slice fraction = slice_take_digits(&text);
    int64_t digit_ns = NS_PER_SECOND;
    for (size_t i = 0; i < fraction.size; i++) {
        digit_ns /= 10;
        *cpu_ns += (fraction.data[i] - '0') * digit_ns;
    }
    return true;
}

/* CPU usage total: 0.104165938 secs, current category="Application" */
static void read_cpu_time(struct parser *parser, struct slice content)
{
    struct java_thread *thread = parser->thread;
    if (!thread)
        return;
    struct slice category = text_after(content, "category=\"");
    thread->category = keep_text(parser, slice_take_until(&category, '"'));
    thread->has_cpu_time = parse_cpu_time(text_after(content, "total:"), &thread->cpu_ns);
}

/* "All JVM attached threads: 159.195580000 secs", and then a tree: "|  +--GC: 2.130546000 secs" */
static void read_cpu_total(struct parser *parser, struct slice content)
{
    struct javacore *javacore = parser->javacore;
    parse_cpu_time(text_after(content, "All JVM attached threads:"), &javacore->cpu.all_ns);
    parse_cpu_time(text_after(content, "+--GC:"), &javacore->cpu.gc_ns);
    parse_cpu_time(text_after(content, "+--JIT:"), &javacore->cpu.jit_ns);
}

static enum java_wait take_kind_of_wait(struct slice *content)
{
    if (slice_take_prefix(content, "Blocked on:"))
        return JAVA_WAIT_BLOCKED;
    if (slice_take_prefix(content, "Waiting on:"))
        return JAVA_WAIT_WAITING;
    return slice_take_prefix(content, "Parked on:") ? JAVA_WAIT_PARKED : JAVA_WAIT_NONE;
}

/* Blocked on: pkg/Class@0x... Owned by: "name" (J9VMThread:0x..., java/lang/Thread:0x...) */
static void read_wait(struct parser *parser, struct slice content)
{
    struct java_thread *thread = parser->thread;
    enum java_wait kind = take_kind_of_wait(&content);
    if (!thread || kind == JAVA_WAIT_NONE)
        return;
    thread->wait.kind = kind;
    thread->wait.line = parser->line;
    struct slice owner = slice_of("");
    split_at_first(content, " Owned by: ", &content, &owner);
    struct slice object = slice_trim(content);
    thread->wait.object = slice_is(object, "<unknown>") ? NULL : keep_text(parser, object);
    struct slice name;
    struct slice id;
    if (!split_at_last(owner, " (J9VMThread:", &name, &id))
        return;
    thread->wait.owner_id = leading_hex(id);
    thread->wait.owner_has_ended = slice_starts_with(id, "<null>");
    if (slice_take_prefix(&name, "\"") && slice_ends_with(name, "\""))
        thread->wait.owner_name =
            arena_copy(&parser->javacore->arena, slice_first(name, name.size - 1));
}

/* at pkg/Class.method(File.java:7(Compiled Code)) */
static void read_java_frame(struct parser *parser, struct slice content)
{
    if (!parser->thread || !slice_take_prefix(&content, "at "))
        return;
    struct slice rest;
    if (!split_at_last(content, "(Compiled Code)", &content, &rest) &&
        slice_ends_with(content, ")"))
        content.size--;
    struct slice place = slice_of("");
    split_at_last(content, "(", &content, &place);
    if (content.size == 0)
        return;
    *VECTOR_PUSH(parser->thread->frames) = (struct java_frame){
        .method = keep_text(parser, content),
        .place = keep_text(parser, place),
        .is_native = slice_is(place, "Native Method"),
        .line = parser->line,
    };
}

static void read_entered_lock(struct parser *parser, struct slice content)
{
    struct java_thread *thread = parser->thread;
    if (thread && thread->frames.count > 0 && slice_starts_with(content, "(entered lock:"))
        thread->frames.items[thread->frames.count - 1].locks_entered++;
}

/* symbol+0x16 (0xADDRESS [lib.so+0x11ba]), with or without the symbol; or a bare address */
static void read_native_frame(struct parser *parser, struct slice content)
{
    if (!parser->thread)
        return;
    struct slice symbol = slice_of("");
    struct slice object = slice_of("");
    struct slice offset = slice_of("");
    struct slice rest;
    if (split_at_last(content, " [", &content, &object))
        split_at_last(object, "+0x", &object, &offset);
    if (split_at_last(content, "(", &symbol, &content))
        split_at_last(symbol, "+0x", &symbol, &rest);
    /* With debugging information, "file.c:12, " comes before the address. */
    split_at_last(content, ", ", &rest, &content);
    struct native_frame frame = {
        .symbol = keep_text(parser, slice_trim(symbol)),
        .object = slice_starts_with(object, "<unknown>") ? NULL : keep_text(parser, object),
        .offset = leading_hex(offset),
        .address = slice_starts_with(content, "0x") ? leading_hex(content) : 0,
        .line = parser->line,
    };
    if (frame.symbol || frame.object || frame.address != 0)
        *VECTOR_PUSH(parser->thread->native_frames) = frame;
}

const struct tag thread_tags[] = {
    {"4XESTACKTRACE", read_java_frame, false},
    {"4XENATIVESTACK", read_native_frame, false},
    {"5XESTACKTRACE", read_entered_lock, false},
    {"3XMTHREADINFO", start_thread, true},
    {"3XMTHREADINFO1", read_native_id, false},
    {"3XMCPUTIME", read_cpu_time, false},
    {"3XMTHREADBLOCK", read_wait, true},
    {"3XMVTHDINFO", start_unmounted_thread, false},
    {"1XMCURTHDINFO", start_current_thread, false},
    {"1XMTHDINFO", start_other_part, false},
    {"1XMVTHDINFO", start_other_part, false},
    {"1XMTHDCATEGORY", read_cpu_total, false},
    {"3XMTHDCATEGORY", read_cpu_total, false},
    {0},
};
