#include "model/crash_record.h"

#include "layout/ledgers.h"

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

static void terminate_texts(struct crash_ledger *record)
{
    struct crash_cause *cause = &record->cause;
    TERMINATE(cause->signal.thread_name);
    TERMINATE(cause->mapping.access);
    TERMINATE(cause->mapping.path);
    TERMINATE(cause->sender_name);
    TERMINATE(cause->abort_message);
    TERMINATE(cause->exception_type);
    TERMINATE(cause->exception_text);
    for (size_t i = 0; i < CRASH_OTHER_THREADS; i++)
        TERMINATE(record->others[i].thread_name);
}

bool read_crash_record(const struct process *process, struct crash_ledger *record)
{
    const void *stored = process_ledger(process, LEDGER_CRASH, sizeof *record);
    if (!stored)
        return false;
    memcpy(record, stored, sizeof *record);
    terminate_texts(record);
    return record->state != CRASH_NONE && record->state <= CRASH_EXITED &&
           record->cause.signal.number > 0;
}

static struct slice words_of(const uint64_t *frames, uint64_t count, size_t room)
{
    return (struct slice){(const char *)frames, (count < room ? count : room) * sizeof *frames};
}

void stack_walk_crash(struct stack_walk *walk, const struct process *process,
                      const struct crash_ledger *record, enum crash_stack_part part)
{
    const struct crash_cause *cause = &record->cause;
    struct slice words = words_of(cause->frames, cause->depth, COUNT_OF(cause->frames));
    const size_t inner_size = CRASH_INNER_FRAMES * sizeof *cause->frames;
    if (part == CRASH_PART_LATER)
        words = words_of(record->later_frames, record->later_depth, CRASH_LATER_FRAMES);
    else if (part == CRASH_PART_INNER)
        words = slice_first(words, inner_size);
    else
        words = slice_skip(words, inner_size);
    stack_walk_words(walk, process, (struct stored_stack){cause->steady_ns, words});
    walk->starts_with_pc = part != CRASH_PART_OUTER;
}

uint64_t crash_frames_left_out(const struct crash_cause *cause)
{
    return cause->depth > COUNT_OF(cause->frames) ? cause->depth - COUNT_OF(cause->frames) : 0;
}
