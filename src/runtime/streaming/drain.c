#include "runtime/streaming/drain.h"

#include "base/pages.h"
#include "runtime/basics/lock.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/output.h"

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
    struct chunk_header rest; /* the state at the first record that is not yet packed */
};

static struct output *outputs; /* one for each pool */
static struct output *output_of[POOL_KINDS];
static struct watched *watched;
static uint32_t backlog[POOL_KINDS];
static claim_t newcomers; /* a stack that writers push onto */
static uint32_t progress; /* changes whenever a waiter should look again */
static uint32_t lock;

/* These belong to whoever holds the lock. */
static claim_t queue;
static struct {
    claim_t claim;
    bool is_finished;
} pending[PENDING_LIMIT];
static size_t pending_count;
static uint32_t pending_units;

void drain_after_fork(void)
{
    output_of[POOL_ORDINARY] = output_of[POOL_RESERVED] = NULL;
    backlog[POOL_ORDINARY] = backlog[POOL_RESERVED] = 0;
    newcomers = queue = NO_CLAIM;
    pending_count = pending_units = lock = 0;
}

bool drain_init(void)
{
    const struct file_option *options[POOL_KINDS] = {&recorder.startup.output,
                                                     &recorder.startup.exception_output};
    if (!options[POOL_ORDINARY]->pattern[0] && !options[POOL_RESERVED]->pattern[0])
        return true;
    outputs = outputs ? outputs : pages_allocate(POOL_KINDS * sizeof *outputs);
    watched = pages_allocate(recorder.backing.ring.unit_count * sizeof *watched);
    if (!outputs || !watched)
        return false;
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (options[pool]->pattern[0])
            output_open(&outputs[pool], options[pool], &recorder.identity);
        output_of[pool] = options[pool]->pattern[0] ? &outputs[pool] : output_of[POOL_ORDINARY];
    }
    return true;
}

bool drain_is_on(enum pool_kind pool)
{
    return output_of[pool] != NULL;
}

uint32_t drain_backlog(enum pool_kind pool)
{
    return LOAD_RELAXED(backlog[pool]);
}

void drain_watch(claim_t claim, enum pool_kind pool)
{
    struct watched *entry = &watched[claim_unit(claim)];
    *entry = (struct watched){.next = LOAD_RELAXED(newcomers), .pool = (uint8_t)pool};
    pool_hold_for_drain(claim);
    /* Pairs with the exchange in take_newcomers. */
    while (!COMPARE_EXCHANGE(newcomers, entry->next, claim))
        continue;
}

void drain_note_closed(claim_t claim)
{
    if (claim == NO_CLAIM || !pool_is_held_for_drain(claim))
        return;
    struct watched *entry = &watched[claim_unit(claim)];
    FETCH_ADD(backlog[entry->pool], claim_count(claim));
    /* Pairs with the acquire in drain_queue: the chunk's size is final. */
    STORE_RELEASE(entry->is_closed, true);
}

static claim_t *link_after(claim_t claim)
{
    return &watched[claim_unit(claim)].next;
}

static void take_newcomers(claim_t *end_of_queue)
{
    for (claim_t claim = EXCHANGE(newcomers, NO_CLAIM); claim != NO_CLAIM;) {
        claim_t older = *link_after(claim);
        *link_after(claim) = *end_of_queue;
        *end_of_queue = claim;
        claim = older;
    }
}

static void announce_progress(int waiters)
{
    /* Pairs with the acquire in drain_progress. */
    FETCH_ADD(progress, 1);
    futex_wake(&progress, waiters);
}

static void commit(void)
{
    int freed = 0;
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (output_of[pool])
            output_commit(output_of[pool]);
    }
    for (size_t i = 0; i < pending_count; i++) {
        claim_t claim = pending[i].claim;
        const struct watched *entry = &watched[claim_unit(claim)];
        if (output_of[entry->pool]->is_working)
            STORE_RELAXED(pool_chunk(claim)->drained, entry->rest.begin);
        if (pending[i].is_finished) {
            FETCH_SUB(backlog[entry->pool], claim_count(claim));
            pool_release_from_drain(claim);
            freed++;
        }
    }
    pending_count = pending_units = 0;
    if (freed > 0)
        announce_progress(freed);
}

static void pack_chunk(claim_t claim, bool is_closed)
{
    struct watched *entry = &watched[claim_unit(claim)];
    struct output *output = output_of[entry->pool];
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
    pending[pending_count].claim = claim;
    pending[pending_count++].is_finished = is_closed;
    pending_units += claim_count(claim);
    if (pending_count == PENDING_LIMIT || pending_units >= COMMIT_EVERY_UNITS)
        commit();
}

static void drain_queue(enum drain_depth depth)
{
    claim_t *link = &queue;
    while (*link != NO_CLAIM)
        link = link_after(*link);
    take_newcomers(link);
    for (link = &queue; *link != NO_CLAIM;) {
        claim_t claim = *link;
        bool is_closed = LOAD_ACQUIRE(watched[claim_unit(claim)].is_closed);
        if (is_closed)
            *link = *link_after(claim);
        else
            link = link_after(claim);
        if (is_closed || depth == DRAIN_ALL)
            pack_chunk(claim, is_closed);
    }
}

int drain_now(enum drain_depth depth, enum ending ending)
{
    if (!drain_is_on(POOL_RESERVED))
        return 0;
    lock_take(&lock);
    drain_queue(depth);
    int error = 0;
    for (size_t pool = 0; depth == DRAIN_ALL && pool < POOL_KINDS; pool++)
        output_add_status(&outputs[pool]);
    commit();
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (ending != ENDING_UNKNOWN && outputs[pool].is_working)
            output_file_stamp(&outputs[pool].file, ending);
        error = error ? error : outputs[pool].error;
    }
    lock_release(&lock);
    return error;
}

uint32_t drain_progress(void)
{
    return LOAD_ACQUIRE(progress);
}

void drain_wait_for_progress(uint32_t seen)
{
    futex_wait(&progress, seen);
}

void drain_wake_all(void)
{
    announce_progress(ALL_WAITERS);
}

void drain_open_descriptors(void)
{
    lock_take(&lock);
    for (size_t pool = 0; pool < POOL_KINDS; pool++) {
        if (outputs[pool].is_working)
            output_file_append(&outputs[pool].file, slice_of(""));
    }
    lock_release(&lock);
}
