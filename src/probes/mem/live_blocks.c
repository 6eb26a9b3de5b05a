/*
 * A private table says which row each live block is in. Its shards go by the region of the address,
 * and allocators give each thread its own regions, so threads seldom meet in a shard or a stripe.
 * Whoever holds a shard's lock takes no other.
 */
#include "probes/mem/live_blocks.h"

#include "base/calendar.h"
#include "base/task.h"
#include "probes/mem/heap_rows.h"
#include "probes/stacks/own_pages.h"
#include "probes/stacks/programs_frames.h"
#include "runtime/api/for_probes.h"

enum {
    SHARD_BITS = 8,
    REGION_BITS = 20,
    SIZE_BITS = 39,
    /* With several threads, so that a growing heap does not have them all write the peak. */
    LEAST_RISE_OF_PEAK = HEAP_UNSHARED_LIMIT
};

union packed_facts {
    block_facts word;
    __extension__ struct {
        uint64_t size : SIZE_BITS;
        uint64_t row : ROW_NUMBER_BITS;
        uint64_t stripe : 4;
        uint64_t is_known : 1;
    };
};

struct shard {
    _Alignas(64) struct brief_lock lock;
    struct word_table blocks;
};

/* A forked child finds them zeroed, and so its inherited blocks stay its parent's. */
struct books {
    struct brief_lock opening;
    pid_t pid; /* 0 until opening was tried */
    uint32_t thread_count;
    int64_t shared_bytes;
    int64_t peak_bytes;
    struct shard shards[1 << SHARD_BITS];
    struct heap_rows rows;
};

static void *all_books;
THREAD_LOCAL unsigned thread_number; /* from 1 */

__attribute__((noinline)) static struct books *open_books_slowly(void)
{
    /* What the recorder allocates for itself has no events either. */
    if (tdft_private_room_used() < 0)
        return NULL;
    struct books *books = own_pages_at(&all_books, sizeof *books);
    if (books && !LOAD_ACQUIRE(books->pid) && take_brief_lock(&books->opening)) {
        if (!books->pid)
            open_heap_rows(&books->rows);
        STORE_RELEASE(books->pid, calling_process());
        release_brief_lock(&books->opening);
    }
    return books && LOAD_ACQUIRE(books->rows.summary) ? books : NULL;
}

/* Null if nothing is to be counted now. */
static inline struct books *open_books(void)
{
    struct books *books = LOAD_ACQUIRE(all_books);
    if (!probe_is_on(PROBE_MEM))
        return NULL;
    /* Pairs with the release in open_heap_rows. */
    bool is_open = books && LOAD_ACQUIRE(books->rows.summary);
    return is_open && tdft_current_lane ? books : open_books_slowly();
}

static void note_miss(struct books *books)
{
    FETCH_ADD(books->rows.summary->missed, 1);
}

static inline bool take_or_miss(struct books *books, struct brief_lock *lock)
{
    if (take_brief_lock(lock))
        return true;
    note_miss(books);
    return false;
}

static unsigned own_stripe(struct books *books)
{
    if (thread_number == 0)
        thread_number = FETCH_ADD(books->thread_count, 1) + 1;
    return (thread_number - 1) % HEAP_STRIPE_COUNT;
}

static struct shard *shard_of(struct books *books, const void *block)
{
    uint64_t region = (uintptr_t)block >> REGION_BITS;
    return &books->shards[region * 0x9e3779b97f4a7c15 >> (64 - SHARD_BITS)];
}

static void change_total(struct books *books, struct stripe *stripe, int64_t bytes)
{
    stripe->unshared_bytes += bytes;
    if (llabs(stripe->unshared_bytes) > HEAP_UNSHARED_LIMIT) {
        FETCH_ADD(books->shared_bytes, stripe->unshared_bytes);
        stripe->unshared_bytes = 0;
    }
}

static void check_for_peak(struct books *books, const struct stripe *stripe)
{
    int64_t total = LOAD_RELAXED(books->shared_bytes) + stripe->unshared_bytes;
    int64_t peak = LOAD_RELAXED(books->peak_bytes);
    int64_t margin = LOAD_RELAXED(books->thread_count) > 1 ? LEAST_RISE_OF_PEAK : 0;
    while (total > peak + margin) {
        if (COMPARE_EXCHANGE(books->peak_bytes, peak, total)) {
            STORE_RELAXED(books->rows.summary->peak_ns, clock_ns(CLOCK_MONOTONIC));
            FETCH_ADD(books->rows.summary->peak_number, 1);
            return;
        }
    }
}

/* These two are called under the stripe's lock. */
static inline void add_to_row(struct books *books, union packed_facts facts)
{
    struct heap_row *row = row_numbered(&books->rows, facts.row);
    heap_row_add(row, LOAD_RELAXED(books->rows.summary->peak_number), facts.size);
    struct heap_climb *climb = climb_numbered(&books->rows, facts.row);
    bool climbs = climb && climb_is_changed_by(climb, row->bytes);
    bool steps = heap_row_is_past_step(row);
    int64_t now_ns = climbs || steps ? clock_ns(CLOCK_MONOTONIC) : 0;
    if (steps)
        heap_row_take_step(row, now_ns);
    if (climbs) {
        climb->stack = row->stack;
        climb_note(climb, row->bytes, now_ns);
    }
    change_total(books, &books->rows.stripes[facts.stripe], (int64_t)facts.size);
}

static inline void subtract_from_row(struct books *books, union packed_facts facts)
{
    heap_row_subtract(row_numbered(&books->rows, facts.row),
                      LOAD_RELAXED(books->rows.summary->peak_number), facts.size);
    change_total(books, &books->rows.stripes[facts.stripe], -(int64_t)facts.size);
}

/* A block leaves the stripe that it came in by, whichever thread frees it. */
static inline void write_off(struct books *books, union packed_facts facts, unsigned frees)
{
    struct stripe *stripe = &books->rows.stripes[facts.stripe];
    if (!take_or_miss(books, &stripe->lock))
        return;
    subtract_from_row(books, facts);
    books->rows.summary->stripes[facts.stripe].frees += frees;
    release_brief_lock(&stripe->lock);
}

static inline void remember(struct books *books, const void *block, union packed_facts facts)
{
    struct shard *shard = shard_of(books, block);
    struct word_entry *entry = NULL;
    /* If the address is taken, its free went round the probe. */
    union packed_facts displaced = facts;
    if (take_brief_lock(&shard->lock)) {
        entry = word_table_add(&shard->blocks, (uintptr_t)block);
        if (entry) {
            displaced.word = entry->value;
            entry->value = facts.word;
        }
        release_brief_lock(&shard->lock);
    }
    if (!entry)
        note_miss(books);
    if (displaced.is_known)
        write_off(books, displaced, 0);
}

static inline union packed_facts forget(struct books *books, const void *block)
{
    struct shard *shard = shard_of(books, block);
    union packed_facts facts = {0};
    if (!take_or_miss(books, &shard->lock))
        return facts;
    struct word_entry *entry = word_table_find(&shard->blocks, (uintptr_t)block);
    if (entry) {
        facts.word = entry->value;
        word_table_remove(&shard->blocks, entry);
    }
    release_brief_lock(&shard->lock);
    return facts;
}

/* Without the frames of a layer, such as the C++ library's new. */
static struct found_stack from_caller(struct found_stack stack, void *const *caller)
{
    for (int i = 0; i < stack.depth; i++) {
        if (stack.frames[i] == *caller)
            return (struct found_stack){stack.frames + i, stack.depth - i, stack.objects};
    }
    return (struct found_stack){caller, 1, stack.objects};
}

uint32_t count_allocation(const void *block, size_t size, const void *caller)
{
    struct books *books = open_books();
    if (!books)
        return 0;
    if (size >> SIZE_BITS) {
        note_miss(books);
        return 0;
    }
    void *frames[FRAME_LIMIT];
    struct found_stack stack = {.frames = frames};
    stack.depth = find_programs_frames(frames, &stack.objects);
    void *innermost = (void *)caller;
    stack = from_caller(stack, &innermost);

    unsigned stripe = own_stripe(books);
    if (!take_or_miss(books, &books->rows.stripes[stripe].lock))
        return 0;
    uint32_t row = row_for_stack(&books->rows, stripe, stack);
    union packed_facts facts = {.size = size % (UINT64_C(1) << SIZE_BITS),
                                .row = row % (1U << ROW_NUMBER_BITS),
                                .stripe = stripe % HEAP_STRIPE_COUNT,
                                .is_known = true};
    add_to_row(books, facts);
    books->rows.summary->stripes[stripe].allocations++;
    books->rows.summary->stripes[stripe].allocated_bytes += size;
    check_for_peak(books, &books->rows.stripes[stripe]);
    release_brief_lock(&books->rows.stripes[stripe].lock);
    remember(books, block, facts);
    return row_numbered(&books->rows, row)->stack;
}

block_facts count_free(const void *block)
{
    struct books *books = open_books();
    if (!books)
        return 0;
    union packed_facts facts = forget(books, block);
    if (facts.is_known)
        write_off(books, facts, 1);
    else
        FETCH_ADD(books->rows.summary->stripes[own_stripe(books)].unknown_frees, 1);
    return facts.word;
}

void uncount_free(const void *block, block_facts word)
{
    struct books *books = open_books();
    union packed_facts facts = {word};
    if (books && !facts.is_known)
        FETCH_SUB(books->rows.summary->stripes[own_stripe(books)].unknown_frees, 1);
    if (!books || !facts.is_known || !take_or_miss(books, &books->rows.stripes[facts.stripe].lock))
        return;
    add_to_row(books, facts);
    books->rows.summary->stripes[facts.stripe].frees--;
    release_brief_lock(&books->rows.stripes[facts.stripe].lock);
    remember(books, block, facts);
}

/* Other threads still run, so the entry changes in place, and only if it is still the same. */
static block_facts swap_facts(struct books *books, const void *block, block_facts expected,
                              block_facts wanted)
{
    struct shard *shard = shard_of(books, block);
    if (!take_brief_lock(&shard->lock))
        return 0;
    struct word_entry *entry = word_table_find(&shard->blocks, (uintptr_t)block);
    block_facts found = entry ? entry->value : 0;
    if (entry && found == expected)
        entry->value = wanted;
    release_brief_lock(&shard->lock);
    return found;
}

void count_as_kept(const void *block)
{
    struct books *books = open_books();
    union packed_facts usual = {books ? swap_facts(books, block, 0, 0) : 0};
    if (!usual.is_known || !take_brief_lock(&books->rows.stripes[usual.stripe].lock))
        return;
    union packed_facts kept = usual;
    kept.row = row_for_kept_blocks(&books->rows, usual.stripe, usual.row) % (1U << ROW_NUMBER_BITS);
    if (swap_facts(books, block, usual.word, kept.word) == usual.word) {
        subtract_from_row(books, usual);
        add_to_row(books, kept);
    }
    release_brief_lock(&books->rows.stripes[usual.stripe].lock);
}

/* For kernels and emulators that do not wipe pages. */
static void forget_parents_books(void)
{
    const struct books *books = all_books;
    if (probe_is_on(PROBE_MEM) && books && books->pid != 0 && books->pid != calling_process())
        all_books = NULL;
}

__attribute__((constructor(102))) static void forget_books_in_children(void)
{
    tdft_private_call_in_children(forget_parents_books);
}
