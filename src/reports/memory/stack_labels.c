#include "reports/memory/stack_labels.h"

enum {
    INNER_FRAMES = 3,
    RARE_FRAMES = 2,
    FEWEST_TO_COMPARE = 8, /* among fewer stacks, to be in most of them says little */
    LONGEST_NAME = 60
};

struct call_address {
    uint64_t process;
    uint64_t address;
};

struct call_count {
    size_t stacks;
    const struct stack_tally *last; /* so that a recursion counts once */
};

/* By bare addresses, since naming every stack would take long. */
static void count_stack(struct call_counts *counts, const struct stack_tally *tally)
{
    const struct process *process = tally->process;
    if (tally->row.stack >= process->stacks.count)
        return;
    ++*VECTOR_AT(counts->stacks, process->index);
    struct slice words = process->stacks.items[tally->row.stack].words;
    for (; words.size >= sizeof(uint64_t); words = slice_skip(words, sizeof(uint64_t))) {
        struct call_address key = {.process = process->index};
        memcpy(&key.address, words.data, sizeof key.address);
        struct call_count *call = name_table_find(&counts->calls, BYTES_OF(key))->record;
        call->stacks += call->last != tally;
        call->last = tally;
    }
}

void count_calls(struct call_counts *counts, const struct heap_blocks *heap)
{
    *counts = (struct call_counts){.calls.record_size = sizeof(struct call_count)};
    for (size_t i = 0; i < heap->tallies.count; i++)
        count_stack(counts, heap->tallies.items[i]);
}

void call_counts_free(struct call_counts *counts)
{
    name_table_free(&counts->calls);
    free(counts->stacks.items);
}

static size_t stacks_through(const struct call_counts *counts, const struct process *process,
                             const struct frame *frame)
{
    struct call_address key = {process->index, frame->place->key};
    const struct name *call = name_table_get(&counts->calls, BYTES_OF(key));
    return call ? ((const struct call_count *)call->record)->stacks : 0;
}

struct candidate {
    size_t stacks;
    bool is_common; /* to most stacks */
    bool is_chosen;
};

/*
 * Between common wrappers and a common dispatcher, such as an interpreter's loop, lies the code
 * that wanted the block. Its two ends say what was made, and for what. False if there is no such
 * part.
 */
static bool choose_past_wrappers(struct candidate *frames, size_t count)
{
    size_t first = 1;
    while (first < count && frames[first].is_common)
        first++;
    if (first == 1 || first >= count)
        return false;
    size_t last = first;
    while (last + 1 < count && !frames[last + 1].is_common)
        last++;
    frames[0].is_chosen = frames[first].is_chosen = frames[last].is_chosen = true;
    return true;
}

/* Where other stacks start the same, the calls that the fewest go through tell them apart. */
static void choose_rare(struct candidate *frames, size_t count)
{
    /* The outer end of a run does not stand for the inner part. */
    size_t fewer_than = SIZE_MAX;
    for (size_t i = 0, seen = 0; i < count && (i < INNER_FRAMES || seen < 2); i++) {
        if (frames[i].is_chosen && frames[i].stacks < fewer_than)
            fewer_than = frames[i].stacks;
        seen += frames[i].is_chosen;
    }
    for (size_t chosen = 0; chosen < RARE_FRAMES; chosen++) {
        struct candidate *rarest = NULL;
        for (struct candidate *frame = frames; frame < frames + count; frame++) {
            if (!frame->is_chosen && frame->stacks < (rarest ? rarest->stacks : fewer_than))
                rarest = frame;
        }
        if (rarest)
            rarest->is_chosen = true;
    }
}

void put_stack_label(struct sink *out, const struct call_counts *counts,
                     const struct process *process, const struct frame *frames, size_t count)
{
    struct candidate *candidates = allocate(count + 1, sizeof *candidates);
    size_t stacks =
        process->index < counts->stacks.count ? counts->stacks.items[process->index] : 0;
    for (size_t i = 0; i < count; i++) {
        candidates[i].stacks = stacks_through(counts, process, &frames[i]);
        candidates[i].is_common = stacks >= FEWEST_TO_COMPARE && candidates[i].stacks > stacks / 2;
    }
    if (!choose_past_wrappers(candidates, count)) {
        for (size_t i = 0; i < count && i < INNER_FRAMES; i++)
            candidates[i].is_chosen = true;
    }
    choose_rare(candidates, count);
    for (size_t i = 0; i < count; i++) {
        if (!candidates[i].is_chosen)
            continue;
        if (i > 0)
            sink_text(out, candidates[i - 1].is_chosen ? " < " : " < ... < ");
        put_short_frame(out, &frames[i], LONGEST_NAME);
    }
    free(candidates);
}
