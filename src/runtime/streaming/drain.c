#include "runtime/streaming/drain.h"

#include "base/invariant.h"
#include "base/pages.h"
#include "runtime/basics/cache_line.h"
#include "runtime/basics/guard.h"
#include "runtime/basics/lock.h"
#include "runtime/basics/warn.h"
#include "runtime/ring/recorder.h"

enum {
    PENDING_LIMIT = 64,
    COMMIT_EVERY_UNITS = 512
};

/* Private, and indexed by a chunk's first unit. */
struct watched {
    claim_t next;
    uint8_t pool;
    bool is_closed;
    bool is_started;
    uint32_t last_round;      /* the scribe's round that sees the chunk closed */
    struct chunk_header rest; /* the state at the first record that is not yet packed */
};

/* Packed, and waiting for the commit. */
struct pending {
    claim_t claim;
    bool is_finished;
};

static struct {
    /* Fixed once the recorder has started. */
    struct output *outputs; /* one for each pool */
    struct output *output_of[POOL_KINDS];
    bool is_on[POOL_KINDS];
    struct scribe_link *scribe;
    struct watched *watched;

    /* Writers and the drain both change these. */
    NEW_CACHE_LINE uint32_t backlog[POOL_KINDS];
    claim_t newcomers; /* a stack that writers push onto */
    uint32_t progress; /* changes whenever a waiter should look again */

    /* The rest belongs to whoever holds the lock. */
    NEW_CACHE_LINE uint32_t lock;
    claim_t queue;
    uint32_t followed_round;
    bool has_lost_scribe;
    size_t pending_count;
    uint32_t pending_units;
    struct pending pending[PENDING_LIMIT];
} drain;

void drain_after_fork(void)
{
    drain.output_of[POOL_ORDINARY] = drain.output_of[POOL_RESERVED] = NULL;
    drain.is_on[POOL_ORDINARY] = drain.is_on[POOL_RESERVED] = drain.has_lost_scribe = false;
    drain.scribe = NULL;
    drain.backlog[POOL_ORDINARY] = drain.backlog[POOL_RESERVED] = 0;
    drain.newcomers = drain.queue = NO_CLAIM;
    drain.pending_count = drain.pending_units = drain.lock = drain.followed_round = 0;
}

static bool open_outputs(const struct file_option *options[POOL_KINDS])
{
    if (!drain.outputs)
        drain.outputs = pages_allocate(POOL_KINDS * sizeof *drain.outputs);
    if (!drain.outputs)
        return false;
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (options[pool]->pattern[0])
            output_open(&drain.outputs[pool], options[pool], &recorder.identity);
        drain.output_of[pool] =
            options[pool]->pattern[0] ? &drain.outputs[pool] : drain.output_of[POOL_ORDINARY];
    }
    return true;
}

static struct scribe_link *greet_scribe(void)
{
    struct scribe_link *link = link_in(recorder_header());
    link->is_kept = backing_is_kept(&recorder.startup);
    link->is_deferred = recorder.startup.is_output_deferred;
    /* The scribe starts only when it has read this, and then finds the ring laid out. */
    STORE_RELEASE(link->is_ready, 1);
    return link;
}

bool drain_init(bool has_scribe)
{
    INVARIANT(holds_recorder_lock());
    const struct file_option *options[POOL_KINDS] = {&recorder.startup.output,
                                                     &recorder.startup.exception_output};
    if (recorder.startup.is_output_deferred) {
        if (has_scribe)
            greet_scribe();
        return true;
    }
    if (!options[POOL_ORDINARY]->pattern[0] && !options[POOL_RESERVED]->pattern[0])
        return true;
    drain.watched = pages_allocate(recorder.backing.ring.unit_count * sizeof *drain.watched);
    if (!drain.watched || (!has_scribe && !open_outputs(options)))
        return false;
    drain.is_on[POOL_ORDINARY] = options[POOL_ORDINARY]->pattern[0];
    drain.is_on[POOL_RESERVED] = true;
    drain.scribe = has_scribe ? greet_scribe() : NULL;
    return true;
}

bool drain_is_on(enum pool_kind pool)
{
    return drain.is_on[pool];
}

struct scribe_link *drain_scribe(void)
{
    return drain.scribe;
}

struct output *drain_outputs(void)
{
    return drain.output_of[POOL_RESERVED] ? drain.outputs : NULL;
}

int drain_opening_error(void)
{
    const struct output *output = drain.output_of[POOL_RESERVED];
    return output ? output->error : 0;
}

uint32_t drain_backlog(enum pool_kind pool)
{
    return LOAD_RELAXED(drain.backlog[pool]);
}

void drain_watch(claim_t claim, enum pool_kind pool)
{
    INVARIANT(in_guard());
    struct watched *entry = &drain.watched[claim_unit(claim)];
    *entry = (struct watched){.next = LOAD_RELAXED(drain.newcomers), .pool = (uint8_t)pool};
    pool_hold_for_drain(claim);
    /* Pairs with the exchange in take_newcomers. */
    while (!COMPARE_EXCHANGE(drain.newcomers, entry->next, claim))
        continue;
}

void drain_note_closed(claim_t claim)
{
    if (claim == NO_CLAIM || !pool_is_held_for_drain(claim))
        return;
    INVARIANT(in_guard());
    struct watched *entry = &drain.watched[claim_unit(claim)];
    FETCH_ADD(drain.backlog[entry->pool], claim_count(claim));
    if (drain.scribe)
        entry->last_round = link_next_round(drain.scribe);
    /* Pairs with the acquires in the queue's walks: the chunk's size is final. */
    STORE_RELEASE(entry->is_closed, true);
}

static claim_t *link_after(claim_t claim)
{
    return &drain.watched[claim_unit(claim)].next;
}

static void take_newcomers(void)
{
    claim_t *end_of_queue = &drain.queue;
    while (*end_of_queue != NO_CLAIM)
        end_of_queue = link_after(*end_of_queue);
    for (claim_t claim = EXCHANGE(drain.newcomers, NO_CLAIM); claim != NO_CLAIM;) {
        claim_t older = *link_after(claim);
        *link_after(claim) = *end_of_queue;
        *end_of_queue = claim;
        claim = older;
    }
}

static void announce_progress(int waiters)
{
    /* Pairs with the acquire in drain_progress. */
    FETCH_ADD(drain.progress, 1);
    futex_wake(&drain.progress, waiters);
}

static void free_chunk(claim_t claim)
{
    uint32_t *backlog = &drain.backlog[drain.watched[claim_unit(claim)].pool];
    INVARIANT(LOAD_RELAXED(*backlog) >= claim_count(claim));
    FETCH_SUB(*backlog, claim_count(claim));
    pool_release_from_drain(claim);
}

static void commit(void)
{
    int freed = 0;
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (drain.output_of[pool])
            output_commit(drain.output_of[pool]);
    }
    for (size_t i = 0; i < drain.pending_count; i++) {
        claim_t claim = drain.pending[i].claim;
        const struct watched *entry = &drain.watched[claim_unit(claim)];
        if (drain.output_of[entry->pool]->is_working)
            STORE_RELAXED(pool_chunk(claim)->drained, entry->rest.begin);
        if (drain.pending[i].is_finished) {
            free_chunk(claim);
            freed++;
        }
    }
    drain.pending_count = drain.pending_units = 0;
    if (freed > 0)
        announce_progress(freed);
}

static void pack_chunk(claim_t claim, bool is_closed)
{
    struct watched *entry = &drain.watched[claim_unit(claim)];
    struct output *output = drain.output_of[entry->pool];
    struct slice records =
        slice_skip(chunk_records(&recorder.backing.ring, claim_unit(claim), claim_count(claim)),
                   entry->rest.begin);
    if (records.size == 0 && !is_closed && entry->is_started)
        return;
    if (!entry->is_started)
        memcpy(&entry->rest, pool_chunk(claim), offsetof(struct chunk_header, drained));
    /* Even an empty chunk is written, so that the track's numbers have no gap. */
    for (; output->is_working && (records.size > 0 || !entry->is_started); entry->is_started = true)
        output_add(output, &entry->rest, &records);
    INVARIANT(drain.pending_count < PENDING_LIMIT);
    drain.pending[drain.pending_count].claim = claim;
    drain.pending[drain.pending_count++].is_finished = is_closed;
    drain.pending_units += claim_count(claim);
    if (drain.pending_count == PENDING_LIMIT || drain.pending_units >= COMMIT_EVERY_UNITS)
        commit();
}

static void drain_queue(enum drain_depth depth)
{
    take_newcomers();
    for (claim_t *link = &drain.queue; *link != NO_CLAIM;) {
        claim_t claim = *link;
        bool is_closed = LOAD_ACQUIRE(drain.watched[claim_unit(claim)].is_closed);
        if (is_closed)
            *link = *link_after(claim);
        else
            link = link_after(claim);
        if (is_closed || depth == DRAIN_ALL)
            pack_chunk(claim, is_closed);
    }
}

static void free_written_chunks(void)
{
    take_newcomers();
    for (claim_t *link = &drain.queue; *link != NO_CLAIM;) {
        claim_t claim = *link;
        const struct watched *entry = &drain.watched[claim_unit(claim)];
        if (LOAD_ACQUIRE(entry->is_closed) && link_round_is_over(drain.scribe, entry->last_round)) {
            *link = *link_after(claim);
            free_chunk(claim);
        } else {
            link = link_after(claim);
        }
    }
}

void drain_follow_scribe(void)
{
    uint32_t round = LOAD_RELAXED(drain.scribe->rounds_done);
    int error = LOAD_RELAXED(drain.scribe->error);
    if (round == LOAD_RELAXED(drain.followed_round) && !error)
        return;
    struct guard guard;
    guard_begin(&guard);
    lock_take(&drain.lock);
    if (round != drain.followed_round || error)
        free_written_chunks();
    STORE_RELAXED(drain.followed_round, round);
    bool is_news = error && !EXCHANGE(drain.has_lost_scribe, true);
    lock_release(&drain.lock);
    if (is_news)
        warn("cannot write the stream: ", error_text(error), "; going on as a flight recorder",
             NULL);
    guard_end(&guard);
}

int drain_now(enum drain_depth depth, enum ending ending)
{
    INVARIANT(in_guard());
    INVARIANT(!drain.scribe);
    if (!drain_is_on(POOL_RESERVED))
        return 0;
    lock_take(&drain.lock);
    drain_queue(depth);
    int error = 0;
    for (size_t pool = 0; depth == DRAIN_ALL && pool < POOL_KINDS; pool++)
        output_add_status(&drain.outputs[pool]);
    if (ending != ENDING_UNKNOWN)
        output_add_ledgers(&drain.outputs[POOL_ORDINARY]);
    commit();
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (ending != ENDING_UNKNOWN && drain.outputs[pool].is_working)
            output_file_stamp(&drain.outputs[pool].file, ending,
                              LOAD_RELAXED(recorder_header()->segment.signal));
        error = error ? error : drain.outputs[pool].error;
    }
    lock_release(&drain.lock);
    return error;
}

uint32_t drain_progress(void)
{
    return LOAD_ACQUIRE(drain.progress);
}

void drain_wait_for_progress(uint32_t seen)
{
    futex_wait(&drain.progress, seen);
}

void drain_wake_all(void)
{
    announce_progress(ALL_WAITERS);
}

void drain_open_descriptors(void)
{
    lock_take(&drain.lock);
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (drain.outputs[pool].is_working)
            output_file_append(&drain.outputs[pool].file, slice_of(""));
    }
    lock_release(&drain.lock);
}
