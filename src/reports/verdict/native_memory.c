#include "reports/verdict/native_memory.h"

#include "model/crash_record.h"
#include "reports/verdict/native_words.h"

#include <signal.h>

enum {
    LONGEST_DELAY_MS = 250,
    /* With no crash record, the end is when `run` saw it, which may be after a core was written. */
    LONGEST_DELAY_TO_END_MS = 2000,
    NEAR_NULL = 1 << 16
};

/* Half of a process's address space on x86-64. */
#define IMPOSSIBLE_SIZE (UINT64_C(1) << 46)

struct demise {
    const struct crash_ledger *record; /* null if the crash probe was off */
    uint32_t signal;
    int64_t time_ns;
};

/* The last of the thread that died, or of any if that is not known. */
static const struct failed_allocation *find_failure(const struct inquiry *inquiry,
                                                    const struct demise *demise)
{
    const struct failed_allocations *failures = &inquiry->native_story->failed_allocations;
    const struct failed_allocation *last = NULL;
    for (size_t i = 0; i < failures->by_thread.count; i++) {
        const struct failed_allocation *failure = &failures->by_thread.items[i];
        const struct event *event = &failure->kept.event;
        if (demise->record && event_thread(event)->id != demise->record->cause.signal.thread)
            continue;
        if (!last || event->steady_ns > last->kept.event.steady_ns)
            last = failure;
    }
    return last;
}

/* malloc's answer is null, and mmap's is -1. */
static bool is_within_refused_block(uint64_t address, const struct failed_allocation *failure)
{
    uint64_t offset = address + failure->is_mapping;
    /* A block is often filled from its end, and no fixed address lies that low. */
    return offset < NEAR_NULL || (offset <= failure->bytes && failure->bytes - offset < NEAR_NULL);
}

static bool is_own_abort(const struct inquiry *inquiry, const struct crash_cause *cause)
{
    /* libc leaves a message if it found damage. */
    return cause->signal.code <= 0 &&
           cause->signal.detail == inquiry->incident->process->summary.pid &&
           !cause->abort_message[0];
}

static bool follows_from(const struct inquiry *inquiry, const struct demise *demise,
                         const struct failed_allocation *failure)
{
    int64_t longest_ms = demise->record ? LONGEST_DELAY_MS : LONGEST_DELAY_TO_END_MS;
    if (failure->has_gone_on ||
        elapsed_ns(failure->kept.event.time_ns, demise->time_ns) > longest_ms * NS_PER_MS)
        return false;
    const struct crash_cause *cause = demise->record ? &demise->record->cause : NULL;
    if (demise->signal == SIGABRT)
        return !cause || is_own_abort(inquiry, cause);
    /* A program that frees or prints has noticed the failure, and would not then use the block. */
    if (demise->signal != SIGSEGV || failure->has_tidied_up)
        return false;
    return !cause || (cause->signal.code > 0 && cause->access != ACCESS_EXECUTE &&
                      is_within_refused_block(cause->signal.address, failure));
}

/* Such as " in grow (a.c:3)". It also gives the verdict the frames, if that has none. */
static const char *take_stack(const struct inquiry *inquiry, const struct event *event)
{
    struct verdict *verdict = inquiry->verdict;
    bool needs_frames = verdict->frames.count == 0;
    const char *place = "";
    struct arguments arguments;
    struct stack_walk walk;
    event_decode(event, &arguments);
    stack_walk_start(&walk, event, &arguments);
    struct sink text = sink_growing();
    for (struct frame frame; stack_walk_next(&walk, &frame);) {
        sink_rewind(&text, 0);
        put_frame_name(&text, &frame);
        if (needs_frames)
            *VECTOR_PUSH(verdict->frames) = phrase(inquiry, "%s", sink_string(&text));
        sink_rewind(&text, 0);
        put_frame(&text, &frame);
        if (!*place)
            place = phrase(inquiry, " in %s", sink_string(&text));
    }
    sink_free(&text);
    return place;
}

static const char *spelled_request(const struct inquiry *inquiry, uint64_t bytes)
{
    if (bytes < IMPOSSIBLE_SIZE)
        return spelled_bytes(inquiry, bytes);
    return phrase(inquiry, "%s (an impossible size, which suggests a %s length)",
                  spelled_bytes(inquiry, bytes), bytes > INT64_MAX ? "negative" : "bad");
}

static void advise_on_length(const struct inquiry *inquiry)
{
    inquiry->verdict->next.count = 0;
    advise(inquiry, "Check how that size was worked out: look for a length that is negative, "
                    "unset or read from bad input. More memory would not help.");
}

/* For a std::bad_alloc, whose text names no size. */
static void tell_of_impossible_size(const struct inquiry *inquiry,
                                    const struct failed_allocation *failure)
{
    if (failure->bytes < IMPOSSIBLE_SIZE || failure->has_gone_on)
        return;
    if (has_room_for_sentence(inquiry))
        tell(inquiry, " It had asked for %s.", spelled_request(inquiry, failure->bytes));
    advise_on_length(inquiry);
}

static void blame_failure(const struct inquiry *inquiry, const struct demise *demise,
                          const struct failed_allocation *failure)
{
    struct verdict *verdict = inquiry->verdict;
    verdict->cause = CAUSE_NATIVE_MEMORY_EXHAUSTED;
    verdict->certainty = CERTAINTY_LIKELY;
    verdict->text = NULL;
    verdict->next.count = 0;
    if (!demise->record)
        blame_writer(inquiry, failure->kept.event.writer);
    set_headline(inquiry, "failed allocation");
    tell(inquiry, "%s was refused %s of %s%s, and the program died of %s straight after. ",
         the_thread(inquiry, true), failure->is_mapping ? "a mapping" : "an allocation",
         spelled_request(inquiry, failure->bytes), take_stack(inquiry, &failure->kept.event),
         verdict->signal);
    tell(inquiry, "Whether that code %s would settle it.",
         demise->signal == SIGABRT ? "aborts on a failure" : "uses the result unchecked");
    if (failure->bytes >= IMPOSSIBLE_SIZE)
        advise_on_length(inquiry);
    else
        advise(inquiry, "If the size is right, see what held the memory with 'tdftrace report "
                        "memory', and look at the limits in ulimit -a.");
}

static void cite_failure(const struct inquiry *inquiry, const struct failed_allocation *failure)
{
    const struct event *event = &failure->kept.event;
    cite_at_event(inquiry, event,
                  phrase(inquiry, "%s: %s%s", thread_title(inquiry->section, event->writer),
                         message_of(inquiry->section, event),
                         failure->has_gone_on ? "; the thread went on after that" : ""));
}

void consider_failed_allocations(const struct inquiry *inquiry)
{
    const struct process *process = inquiry->incident->process;
    enum cause cause = inquiry->verdict->cause;
    if (!cause_is_fault(cause) || cause == CAUSE_DEADLOCK)
        return;
    struct crash_ledger record;
    struct demise demise = {NULL, process->summary.signal, process->summary.end_ns};
    if (read_crash_record(process, &record) && record.state != CRASH_HANDLED)
        demise = (struct demise){&record, (uint32_t)record.cause.signal.number,
                                 record.cause.signal.time_ns};
    const struct failed_allocation *failure = find_failure(inquiry, &demise);
    if (!failure)
        return;
    if (cause == CAUSE_CRASH && follows_from(inquiry, &demise, failure))
        blame_failure(inquiry, &demise, failure);
    else if (cause == CAUSE_NATIVE_MEMORY_EXHAUSTED && demise.record)
        tell_of_impossible_size(inquiry, failure);
    cite_failure(inquiry, failure);
}
