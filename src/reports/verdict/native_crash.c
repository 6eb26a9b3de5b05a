#include "reports/verdict/native_crash.h"

#include "reports/verdict/crash_phrases.h"
#include "reports/verdict/crash_stack.h"
#include "reports/verdict/native_freed.h"
#include "reports/verdict/native_termination.h"

#include <signal.h>

struct crash {
    const struct inquiry *inquiry;
    struct crash_ledger record;
    const struct crash_cause *cause;
    struct crash_stack stack;
    const char *who; /* the thread, with a capital */
};

static bool was_sent_by_other(const struct crash_ledger *record,
                              const struct segment_header *summary)
{
    return record->cause.signal.code <= 0 && record->cause.signal.detail != summary->pid;
}

/* The handler was not seen to return, and the process ended where no wrapper could see it. */
static bool seems_to_end_in_handler(const struct inquiry *inquiry,
                                    const struct crash_ledger *record)
{
    const struct process *process = inquiry->incident->process;
    const struct segment_header *summary = &process->summary;
    if (record->state != CRASH_IN_HANDLER || record->was_exit_seen || process->is_live)
        return false;
    if (summary->ending == ENDING_SIGNAL)
        return is_signal_of_fault(SYSTEM_LINUX, summary->signal);
    const char *status = process_property(process, "exit_status");
    return summary->ending == ENDING_UNKNOWN && status && strcmp(status, "0") != 0 &&
           !inquiry->native_story->departure.event.tracepoint;
}

static void blame_thread(struct crash *crash)
{
    const struct inquiry *inquiry = crash->inquiry;
    const struct crash_signal *signal = &crash->cause->signal;
    struct verdict *verdict = inquiry->verdict;
    const struct thread *thread = process_thread(inquiry->incident->process, signal->thread);
    if (thread)
        involve_thread(inquiry, thread);
    verdict->thread = phrase(inquiry, "%u", signal->thread);
    verdict->thread_name =
        signal->thread_name[0] ? phrase(inquiry, "%s", signal->thread_name) : NULL;
    crash->who = the_thread(inquiry, true);
}

static bool has_frame(const struct crash *crash, const char *const *names)
{
    return find_crash_frame(&crash->stack, names) != NULL;
}

/* Null unless libc itself called abort: its message stays after one that was survived. */
static const char *libc_message(const struct crash *crash)
{
    const struct crash_frame *frame =
        find_crash_frame(&crash->stack, (const char *[]){"abort", NULL});
    const struct crash_frame *end = crash->stack.frames.items + crash->stack.frames.count;
    bool is_stale = frame && frame + 1 < end && frame->is_in_libc && !frame[1].is_in_libc;
    return crash->cause->abort_message[0] && !is_stale ? crash->cause->abort_message : NULL;
}

static const char *without_full_stop(const struct inquiry *inquiry, const char *text)
{
    size_t size = strlen(text);
    while (size > 0 && strchr(".\n", text[size - 1]))
        size--;
    return phrase(inquiry, "%.*s", (int)size, text);
}

static bool tell_of_assertion(const struct crash *crash)
{
    static const char *const asserting[] = {"__assert_fail", "__assert_perror_fail", NULL};
    static const char *const of_cxx_library[] = {"std::__glibcxx_assert_fail",
                                                 "std::__replacement_assert", NULL};
    const struct inquiry *inquiry = crash->inquiry;
    const char *message = libc_message(crash);
    bool is_of_libc =
        has_frame(crash, asserting) || (message && strstr(message, ": Assertion `") != NULL);
    if (!is_of_libc && !has_frame(crash, of_cxx_library))
        return false;
    inquiry->verdict->cause = CAUSE_ASSERTION;
    set_headline(inquiry, "failed assertion");
    tell(inquiry, "%s failed an assertion%s: %s.", crash->who, own_place(inquiry, &crash->stack),
         is_of_libc && message ? without_full_stop(inquiry, message)
                               : "its text went to standard error");
    return true;
}

static bool is_in_allocator(const struct crash *crash)
{
    static const char *const names[] = {"malloc",      "free",           "cfree",
                                        "realloc",     "calloc",         "__libc_malloc",
                                        "__libc_free", "__libc_realloc", "__libc_calloc",
                                        "_int_malloc", "_int_free",      "malloc_printerr",
                                        NULL};
    return has_frame(crash, names);
}

static void advise_on_damage(const struct crash *crash, const char *message)
{
    if (message && strstr(message, "stack smashing"))
        advise(crash->inquiry,
               "That function overran an array on its stack, and libc noticed as it "
               "returned. -fsanitize=address finds the write.");
    else if (is_in_allocator(crash))
        advise(crash->inquiry,
               "The allocator met a bad pointer or a damaged heap, and the fault may "
               "lie in earlier code. -fsanitize=address or valgrind finds it.");
}

static void tell_of_own_signal(const struct crash *crash)
{
    const struct inquiry *inquiry = crash->inquiry;
    const struct crash_signal *signal = &crash->cause->signal;
    const char *message = libc_message(crash);
    if (signal->number == SIGABRT &&
        (tell_of_assertion(crash) || tell_of_termination(inquiry, crash->cause, &crash->stack)))
        return;
    if (message)
        tell(inquiry, "%s was aborted by libc%s: %s.", crash->who,
             own_place(inquiry, &crash->stack), without_full_stop(inquiry, message));
    else if (has_frame(crash, (const char *[]){"abort", NULL}))
        tell(inquiry, "%s called abort%s.", crash->who, own_place(inquiry, &crash->stack));
    else
        tell(inquiry, "%s got %s%s, which the program sent to itself.", crash->who,
             inquiry->verdict->signal, own_place(inquiry, &crash->stack));
    advise_on_damage(crash, message);
}

static void tell_of_overflow(const struct crash *crash)
{
    const struct inquiry *inquiry = crash->inquiry;
    const struct crash_cause *cause = crash->cause;
    const char *recursion = recursion_in(inquiry, &crash->stack);
    set_headline(inquiry, "stack overflow");
    tell(inquiry,
         "%s crashed with SIGSEGV %s: a stack overflow at address 0x%jx, after %s%s in %ju "
         "frames%s%s.",
         crash->who, place_of_overflow(inquiry, &crash->stack), (uintmax_t)cause->signal.address,
         cause->flags & CRASH_STACK_IS_CUT ? "more than " : "",
         spelled_bytes(inquiry, cause->stack_used), (uintmax_t)cause->depth,
         recursion ? ", with " : "", recursion ? recursion : "");
    advise(inquiry, "%s, or raise the stack's size with ulimit -s or pthread_attr_setstacksize.",
           recursion ? "Bound the recursion" : "Move large arrays off the stack");
}

/* musl's check prints nothing, and runs an instruction that faults. */
static bool tell_of_smashed_stack(const struct crash *crash)
{
    if (!has_frame(crash, (const char *[]){"__stack_chk_fail", NULL}))
        return false;
    tell(crash->inquiry, "%s was stopped by libc with %s%s: stack smashing detected.", crash->who,
         crash->inquiry->verdict->signal, own_place(crash->inquiry, &crash->stack));
    advise_on_damage(crash, "stack smashing");
    return true;
}

static void tell_of_fault(const struct crash *crash)
{
    const struct inquiry *inquiry = crash->inquiry;
    if (tell_of_smashed_stack(crash))
        return;
    const char *meaning = meaning_of_fault(inquiry, crash->cause);
    tell(inquiry, "%s crashed with %s %s%s%s.", crash->who, inquiry->verdict->signal,
         place_of_crash(inquiry, &crash->stack), meaning ? ": " : "", meaning ? meaning : "");
    if (crash->cause->access == ACCESS_EXECUTE && crash->stack.frames.count == 1)
        advise(inquiry, "No caller could be found, as after a return to an overwritten address. "
                        "-fstack-protector-all or -fsanitize=address finds the function.");
    advise_on_damage(crash, NULL);
}

static void tell_of_handler(const struct crash *crash)
{
    const struct inquiry *inquiry = crash->inquiry;
    const struct crash_ledger *record = &crash->record;
    const char *status = process_property(inquiry->incident->process, "exit_status");
    const char *with_status = status ? phrase(inquiry, " with status %s", status) : "";
    if (record->state == CRASH_IN_HANDLER)
        tell(inquiry,
             " The program's handler got the signal and did not return before the process ended%s; "
             "what it printed would settle whether it had jumped out and gone on.",
             with_status);
    else if (record->state == CRASH_EXITED)
        tell(inquiry, " The program's own handler then exited%s.", with_status);
    else if (record->later.number != 0)
        tell(inquiry, " The program's own handler ran, and %s then ended the process.",
             spelled_signal(inquiry, record->later.number));
    else if (crash->cause->flags & CRASH_HAD_HANDLER)
        tell(inquiry, " The program's own handler ran first.");
    else if (crash->cause->flags & CRASH_NO_ROOM_TO_HANDLE)
        tell(inquiry, " The program's own handler could not run, for want of a signal stack.");
    else if (crash->cause->flags & CRASH_WAS_BLOCKED)
        tell(inquiry, " The program's own handler could not run, since the signal was blocked.");
}

static void cite_record(const struct crash *crash)
{
    const struct inquiry *inquiry = crash->inquiry;
    const struct crash_ledger *record = &crash->record;
    cite_signal(inquiry, &crash->cause->signal, "");
    if (crash->cause->signal.code > 0)
        cite_registers(inquiry, crash->cause);
    if (record->later.number != 0) {
        struct crash_stack stack = read_crash_stack(inquiry, record, true);
        cite_signal(inquiry, &record->later,
                    phrase(inquiry, ", %s", place_of_crash(inquiry, &stack)));
        free(stack.frames.items);
    }
    for (size_t i = 0; i < record->other_count && i < CRASH_OTHER_THREADS; i++) {
        if (record->others[i].number != 0 &&
            record->others[i].thread != crash->cause->signal.thread)
            cite_signal(inquiry, &record->others[i], ", while the first was being recorded");
    }
}

static void tell_of_sender(const struct crash *crash)
{
    const struct inquiry *inquiry = crash->inquiry;
    const struct process *process = inquiry->incident->process;
    set_headline(inquiry, "%s from outside", inquiry->verdict->signal);
    tell(inquiry,
         "%s (pid %u) was sent %s by %s, and met no fault of its own; the signal found %s %s.",
         process_title(process), process->summary.pid, inquiry->verdict->signal,
         spelled_sender(inquiry, crash->cause), the_thread(inquiry, false),
         place_of_crash(inquiry, &crash->stack));
    advise(inquiry, "Find out why it was sent: watchdogs do so to get a core of a program that "
                    "hangs.");
}

static void judge_record(struct crash *crash, const struct segment_header *summary)
{
    const struct inquiry *inquiry = crash->inquiry;
    struct verdict *verdict = inquiry->verdict;
    verdict->cause = CAUSE_CRASH;
    verdict->certainty = crash_ended_process(&crash->record) ? CERTAINTY_SHOWN : CERTAINTY_LIKELY;
    verdict->signal = spelled_signal(inquiry, crash->cause->signal.number);
    set_headline(inquiry, "%s", verdict->signal);
    if (was_sent_by_other(&crash->record, summary))
        tell_of_sender(crash);
    else if (crash->cause->signal.code <= 0)
        tell_of_own_signal(crash);
    else if (crash->cause->flags & CRASH_OVERFLOWED_STACK)
        tell_of_overflow(crash);
    else
        tell_of_fault(crash);
    tell_of_handler(crash);
    if (verdict->cause == CAUSE_CRASH && !was_sent_by_other(&crash->record, summary))
        (is_in_allocator(crash) ? tell_of_second_free : tell_of_freed_block)(inquiry, crash->cause);
    cite_record(crash);
}

static void take_up(struct crash *crash)
{
    crash->cause = &crash->record.cause;
    crash->stack = read_crash_stack(crash->inquiry, &crash->record, false);
    blame_thread(crash);
    show_crash_stack(crash->inquiry, &crash->stack);
}

static bool try_record(const struct inquiry *inquiry, const struct segment_header *summary,
                       bool wants_sent)
{
    struct crash crash = {.inquiry = inquiry};
    const struct crash_ledger *record = &crash.record;
    if (!read_crash_record(inquiry->incident->process, &crash.record) ||
        was_sent_by_other(record, summary) != wants_sent)
        return false;
    if (!crash_ended_process(record) && !seems_to_end_in_handler(inquiry, record)) {
        /* A handler that hangs looks the same as one that has jumped out. */
        if (record->state == CRASH_IN_HANDLER && !record->was_exit_seen)
            cite_signal(inquiry, &record->cause.signal,
                        "; the program's handler jumped out, or never finished");
        return false;
    }
    take_up(&crash);
    /* A tracepoint's assertion has a rule of its own, and lacks only the stack. */
    bool is_ours = summary->ending != ENDING_ASSERTION;
    if (is_ours)
        judge_record(&crash, summary);
    free(crash.stack.frames.items);
    return is_ours;
}

bool try_crash_record(const struct inquiry *inquiry, const struct segment_header *summary)
{
    return try_record(inquiry, summary, false);
}

bool try_sent_signal(const struct inquiry *inquiry, const struct segment_header *summary)
{
    return try_record(inquiry, summary, true);
}
