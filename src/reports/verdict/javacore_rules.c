#include "reports/verdict/javacore_rules.h"

#include "model/c_library.h"

static bool is_event(const struct javacore *javacore, const char *name)
{
    return slice_is(slice_of(javacore->event.name), name);
}

bool is_for_memory_error(const struct javacore *javacore)
{
    return (is_event(javacore, "systhrow") || is_event(javacore, "throw") ||
            is_event(javacore, "uncaught")) &&
           slice_is(slice_of(javacore->event.detail), "java/lang/OutOfMemoryError");
}

enum cause cause_by_message(struct slice message)
{
    static const char *const of_heap[] = {"Java heap space", "Requested array size"};
    static const char *const of_native_memory[] = {"native memory",
                                                   "Failed to create a thread",
                                                   "Failed to fork OS thread",
                                                   "Failed to allocate",
                                                   "direct buffer memory",
                                                   "Unable to allocate",
                                                   "native thread",
                                                   "Map failed"};
    for (size_t i = 0; i < COUNT_OF(of_heap); i++) {
        if (slice_contains(message, of_heap[i]))
            return CAUSE_HEAP_EXHAUSTED;
    }
    for (size_t i = 0; i < COUNT_OF(of_native_memory); i++) {
        if (slice_contains(message, of_native_memory[i]))
            return CAUSE_NATIVE_MEMORY_EXHAUSTED;
    }
    return CAUSE_UNKNOWN;
}

static enum cause cause_of_event(const struct javacore *javacore)
{
    if (is_event(javacore, "gpf") || is_event(javacore, "abort"))
        return CAUSE_CRASH;
    if (is_event(javacore, "traceassert"))
        return CAUSE_ASSERTION;
    if (is_event(javacore, "user") || is_event(javacore, "user2") || is_event(javacore, "request"))
        return CAUSE_REQUESTED;
    enum cause cause = is_for_memory_error(javacore)
                           ? cause_by_message(slice_of(javacore->event.message))
                           : CAUSE_UNKNOWN;
    return !cause && is_event(javacore, "uncaught") ? CAUSE_UNCAUGHT_EXCEPTION : cause;
}

struct opinion opinion_of_event(const struct javacore *javacore)
{
    enum cause cause = cause_of_event(javacore);
    bool may_hide_deadlock = !javacore->has_all_locks;
    bool may_hide_memory_error = cause == CAUSE_UNCAUGHT_EXCEPTION && is_for_memory_error(javacore);
    if ((cause == CAUSE_REQUESTED && may_hide_deadlock) || may_hide_memory_error)
        return (struct opinion){.cause = cause, .certainty = CERTAINTY_LIKELY};
    return (struct opinion){.cause = cause, .certainty = cause ? CERTAINTY_SHOWN : CERTAINTY_NONE};
}

static bool is_in(const struct native_frame *frame, const char *object_prefix)
{
    return slice_starts_with(slice_of(frame->object), object_prefix);
}

/* The index after the outermost frame of the dump's own library; 0 if it has none. */
static size_t end_of_dump_frames(const struct java_thread *thread)
{
    size_t end = thread->native_frames.count;
    while (end > 0 && !is_in(&thread->native_frames.items[end - 1], "libj9dmp"))
        end--;
    return end;
}

const struct java_thread *failing_thread(const struct javacore *javacore)
{
    if (javacore->current_thread)
        return javacore->current_thread;
    for (size_t i = 0; i < javacore->threads.count; i++) {
        if (end_of_dump_frames(javacore->threads.items[i]) > 0)
            return javacore->threads.items[i];
    }
    return NULL;
}

void blame_java_thread(const struct inquiry *inquiry, const struct java_thread *thread)
{
    struct verdict *verdict = inquiry->verdict;
    verdict->thread = thread->id ? phrase(inquiry, "0x%jx", (uintmax_t)thread->id) : NULL;
    verdict->thread_name = thread->name;
}

static bool is_in_libc(const struct native_frame *frame)
{
    return is_libc_file(frame->object) || is_in(frame, "linux-vdso");
}

void add_faulting_frames(const struct inquiry *inquiry, const struct java_thread *thread)
{
    text_list *frames = &inquiry->verdict->frames;
    size_t count = thread->native_frames.count;
    size_t trampoline = end_of_dump_frames(thread);
    if (trampoline == 0)
        trampoline = count;
    while (trampoline < count && !is_in_libc(&thread->native_frames.items[trampoline]))
        trampoline++;

    size_t first = trampoline + 1;
    const char *symbol = inquiry->javacore->fault.symbol.text;
    if (symbol && (first >= count || !thread->native_frames.items[first].symbol ||
                   strcmp(thread->native_frames.items[first].symbol, symbol) != 0))
        *VECTOR_PUSH(*frames) = symbol;
    bool has_left_jvm = false;
    for (size_t i = first; i < count; i++) {
        const struct native_frame *frame = &thread->native_frames.items[i];
        bool is_in_jvm = is_in(frame, "libj9");
        /* From here on the JVM was running the Java frames, which say more. */
        if (is_in_jvm && has_left_jvm && thread->frames.count > 0)
            return;
        has_left_jvm |= !is_in_jvm && !is_in_libc(frame);
        if (frame->symbol)
            *VECTOR_PUSH(*frames) = frame->symbol;
        else if (frame->object)
            *VECTOR_PUSH(*frames) =
                phrase(inquiry, "%s+0x%jx", frame->object, (uintmax_t)frame->offset);
    }
}

void add_java_frames(const struct inquiry *inquiry, const struct java_thread *thread)
{
    for (size_t i = 0; i < thread->frames.count; i++)
        *VECTOR_PUSH(inquiry->verdict->frames) = thread->frames.items[i].method;
}

static bool is_in_jdk(const struct java_frame *frame)
{
    static const char *const packages[] = {"java/", "javax/", "jdk/", "sun/", "openj9/"};
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        if (slice_starts_with(slice_of(frame->method), packages[i]))
            return true;
    }
    return false;
}

/* Null if it has no frames. */
static const struct java_frame *frame_of_program(const struct java_thread *thread)
{
    for (size_t i = 0; thread && i < thread->frames.count; i++) {
        if (!is_in_jdk(&thread->frames.items[i]))
            return &thread->frames.items[i];
    }
    return thread && thread->frames.count > 0 ? thread->frames.items : NULL;
}

static const char *frame_after(const struct inquiry *inquiry, const char *words,
                               const struct java_frame *frame)
{
    if (!frame)
        return "";
    if (!frame->place || frame->is_native)
        return phrase(inquiry, "%s%s", words, frame->method);
    return phrase(inquiry, "%s%s (%s)", words, frame->method, frame->place);
}

const char *java_place(const struct inquiry *inquiry, const struct java_thread *thread)
{
    const struct java_frame *frame = frame_of_program(thread);
    return frame_after(inquiry, frame && frame == thread->frames.items ? " in " : " under ", frame);
}

const char *java_caller(const struct inquiry *inquiry, const struct java_thread *thread)
{
    return frame_after(inquiry, ", under ", frame_of_program(thread));
}

void cite_event(const struct inquiry *inquiry)
{
    const struct javacore *javacore = inquiry->javacore;
    if (javacore && javacore->event.line.text)
        cite_line(inquiry, javacore->event.line.number, "%s", javacore->event.line.text);
}
