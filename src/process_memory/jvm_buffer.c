/*
 * The writer stores the record's counter, then an entry's bytes after `last`, then `last`. While an
 * entry crosses the end of the ring, `last` is -1, and `wrap_ticks` changes. There is no sequence
 * count, so a live buffer is read four times over: head, whole, head, whole. The first head says
 * where the history ends. The second says how much of its start was overwritten during the copy,
 * and the last copy confirms that the rest stayed the same.
 */
#include "process_memory/jvm_buffer.h"

#include "base/bytes.h"
#include "decoders/openj9/header.h"

#include <time.h>

#define IN_USE 0x80000000U
#define NOTHING_WRITTEN 0x20000000U
#define AWAITS_WRITER 0xffffU
#define MID_ENTRY UINT32_MAX

enum {
    HEAD_LIMIT = LARGEST_BUFFER_HEAD + TRC_RECORD_HEADER_SIZE,
    /* The first ones hold out for a buffer at rest, and the next for half of its history. */
    ATTEMPTS_FOR_ALL = 4,
    ATTEMPTS_FOR_HALF = 16,
    ATTEMPTS_IN_A_ROW = 32,
    /* A writer that lost its processor in the middle of an entry needs it back. */
    PAUSE_NS = 1000000,
    PAUSES_FOR_ONE = 200,
    PAUSES_FOR_ALL = 2000,
};

struct buffer_copier buffer_copier_for(struct address_space *space, const struct jvm_engine *engine)
{
    size_t size = engine->buffer_size;
    return (struct buffer_copier){
        space, engine, .history.big_endian = space->big_endian,
        .copies = {allocate(size, 1), space_is_live(space) ? allocate(size, 1) : NULL}};
}

void buffer_copier_free(struct buffer_copier *copier)
{
    free(copier->copies[0]);
    free(copier->copies[1]);
    history_free(&copier->history);
}

static size_t record_offset(const struct buffer_copier *copier)
{
    return copier->engine->buffer_size - copier->engine->record_size;
}

static size_t head_size(const struct buffer_copier *copier)
{
    return record_offset(copier) + TRC_RECORD_HEADER_SIZE;
}

static struct buffer_head parse_head(const struct buffer_copier *copier, const uint8_t *buffer)
{
    const bool big = copier->space->big_endian;
    const uint8_t *record = buffer + record_offset(copier);
    struct buffer_head head = {
        .flags = load32(buffer + TRC_TAG_SIZE + 3 * (size_t)copier->space->pointer_size, big),
        .last_ticks = load64(record + TRC_LAST_TICKS_AT, big),
        .wrap_ticks = load64(record + TRC_WRAP_TICKS_AT, big),
        .write_ticks = load64(record + TRC_WRITE_TICKS_AT, big),
        .write_ms = load64(record + TRC_WRITE_MS_AT, big),
        .thread_ids = {load64(record + TRC_THREAD_IDS_AT, big),
                       load64(record + TRC_THREAD_IDS_AT + 8, big),
                       load64(record + TRC_THREAD_IDS_AT + 16, big)},
        .first = load32(record + TRC_FIRST_ENTRY_AT, big),
        .last = load32(record + TRC_LAST_BYTE_AT, big),
    };
    head.last -= head.last == copier->engine->record_size;
    return head;
}

bool read_buffer_head(struct buffer_copier *copier, uint64_t address, struct buffer_head *head)
{
    uint8_t bytes[HEAD_LIMIT];
    if (!space_read_all(copier->space, address, bytes, head_size(copier)))
        return false;
    *head = parse_head(copier, bytes);
    head->address = address;
    return true;
}

bool is_unwritten(const struct buffer_head *head)
{
    return head->flags & (IN_USE | AWAITS_WRITER) && !(head->flags & NOTHING_WRITTEN);
}

static enum buffer_outcome check_head(const struct buffer_copier *copier)
{
    const struct buffer_head *head = &copier->head;
    const uint32_t size = copier->engine->record_size;
    if (head->flags & NOTHING_WRITTEN)
        return BUFFER_UNUSED;
    if (head->first <= TRC_RECORD_HEADER_SIZE ||
        head->first > TRC_RECORD_HEADER_SIZE + JVM_THREAD_NAME_LIMIT + 1)
        return head->flags & IN_USE ? BUFFER_DAMAGED : BUFFER_UNUSED;
    if (head->last == MID_ENTRY)
        return BUFFER_UNSTEADY;
    return head->last >= head->first && head->last < size ? BUFFER_COPIED : BUFFER_DAMAGED;
}

static const uint8_t *record_in(const struct buffer_copier *copier, size_t copy)
{
    return copier->copies[copy] + record_offset(copier);
}

static enum buffer_outcome take_head(struct buffer_copier *copier, const uint8_t *buffer)
{
    copier->head = parse_head(copier, buffer);
    enum buffer_outcome outcome = check_head(copier);
    struct slice name = {(const char *)record_in(copier, 0) + TRC_RECORD_HEADER_SIZE,
                         copier->head.first - TRC_RECORD_HEADER_SIZE};
    bool has_name = outcome == BUFFER_COPIED || outcome == BUFFER_UNSTEADY;
    slice_copy(copier->thread_name, sizeof copier->thread_name,
               has_name ? slice_take_until(&name, '\0') : slice_of(""));
    copier->history.last_ticks = copier->head.last_ticks;
    copier->history.is_shared = copier->head.thread_ids[0] == 0;
    return outcome;
}

static void begin_history(struct history *history)
{
    history->bytes.count = history->boundary = history->overwritten = 0;
    history->is_being_written = false;
}

static void append_bytes(struct buffer_copier *copier, size_t start, size_t end)
{
    struct history *history = &copier->history;
    size_t size = history->bytes.count;
    VECTOR_EXTEND(history->bytes, size + end - start);
    if (end > start)
        memcpy(history->bytes.items + size, record_in(copier, 0) + start, end - start);
}

static void unroll(struct buffer_copier *copier, bool has_older_part)
{
    const struct buffer_head *head = &copier->head;
    begin_history(&copier->history);
    if (has_older_part)
        append_bytes(copier, head->last + 1, copier->engine->record_size);
    copier->history.boundary = copier->history.bytes.count;
    append_bytes(copier, head->first, head->last + 1);
}

static bool has_history(struct history *history)
{
    find_sound_events(history);
    return history->events.count > 0 || history->reaches_start;
}

static enum buffer_outcome copy_still_buffer(struct buffer_copier *copier, uint64_t address)
{
    size_t size = copier->engine->buffer_size;
    size_t got = copier->space->read(copier->space, address, copier->copies[0], size);
    memset(copier->copies[0] + got, 0, size - got);
    enum buffer_outcome outcome = take_head(copier, copier->copies[0]);
    if (got < head_size(copier))
        return BUFFER_DAMAGED;
    if (outcome != BUFFER_COPIED)
        return outcome;
    if (got <= record_offset(copier) + copier->head.last)
        return BUFFER_DAMAGED;
    unroll(copier, got == size && !copier->engine->queues_buffers);
    return has_history(&copier->history) ? BUFFER_COPIED : BUFFER_DAMAGED;
}

/* Up to the last byte that differs. */
static size_t changed_size(const struct buffer_copier *copier, size_t start, size_t end)
{
    const uint8_t *before = record_in(copier, 0);
    const uint8_t *after = record_in(copier, 1);
    if (memcmp(before + start, after + start, end - start) == 0)
        return 0;
    while (before[end - 1] == after[end - 1])
        end--;
    return end - start;
}

static size_t overwritten_size(const struct buffer_copier *copier, uint32_t later_last)
{
    const struct buffer_head *head = &copier->head;
    size_t in_newer_part = changed_size(copier, head->first, head->last + 1);
    if (in_newer_part > 0)
        return copier->history.boundary + in_newer_part;
    if (copier->engine->queues_buffers)
        return 0;
    size_t in_older_part = changed_size(copier, head->last + 1, copier->engine->record_size);
    size_t added = later_last - head->last;
    return in_older_part > added ? in_older_part : added;
}

static bool is_same_lap(const struct buffer_copier *copier, const struct buffer_head *later)
{
    const struct buffer_head *head = &copier->head;
    return later->flags == head->flags && later->thread_ids[0] == head->thread_ids[0] &&
           later->first == head->first && later->wrap_ticks == head->wrap_ticks &&
           later->last >= head->last && later->last < copier->engine->record_size;
}

static enum buffer_outcome try_live_buffer(struct buffer_copier *copier, uint64_t address)
{
    const size_t size = copier->engine->buffer_size;
    uint8_t heads[2][HEAD_LIMIT];
    const struct iovec copies[] = {{heads[0], head_size(copier)},
                                   {copier->copies[0], size},
                                   {heads[1], head_size(copier)},
                                   {copier->copies[1], size}};
    if (!copier->space->read_in_turn(copier->space, address, copies, COUNT_OF(copies)))
        return BUFFER_DAMAGED;
    enum buffer_outcome outcome = take_head(copier, heads[0]);
    if (outcome != BUFFER_COPIED)
        return outcome;
    struct buffer_head later = parse_head(copier, heads[1]);
    if (!is_same_lap(copier, &later))
        return BUFFER_UNSTEADY;
    /* Of a queue, only the newest buffer is sure to have no gap after it. */
    if (copier->engine->queues_buffers && (!is_unwritten(&later) || later.flags & AWAITS_WRITER))
        return BUFFER_UNUSED;
    struct history *history = &copier->history;
    unroll(copier, !copier->engine->queues_buffers);
    /* The first head's counter was read before its `last`, and so may be behind it. */
    history->last_ticks = parse_head(copier, copier->copies[0]).last_ticks;
    history->overwritten = overwritten_size(copier, later.last);
    history->is_being_written = history->overwritten > 0;
    if (has_history(history))
        return BUFFER_COPIED;
    /* A queued buffer may begin with the rest of an entry, and have no other yet. */
    return copier->engine->queues_buffers ? BUFFER_UNUSED : BUFFER_UNSTEADY;
}

static bool is_good_enough(const struct history *history, unsigned attempt)
{
    if (attempt < ATTEMPTS_FOR_ALL)
        return !history->is_being_written;
    return attempt >= ATTEMPTS_FOR_HALF || history->overwritten < history->bytes.count / 2;
}

static enum buffer_outcome copy_live_buffer(struct buffer_copier *copier, uint64_t address)
{
    for (unsigned attempt = 0;; attempt++) {
        enum buffer_outcome outcome = try_live_buffer(copier, address);
        if (outcome == BUFFER_UNUSED ||
            (outcome == BUFFER_DAMAGED && attempt >= ATTEMPTS_FOR_ALL) ||
            (outcome == BUFFER_COPIED && is_good_enough(&copier->history, attempt)))
            return outcome;
        if (attempt < ATTEMPTS_IN_A_ROW || attempt % ATTEMPTS_FOR_ALL != 0)
            continue;
        if (attempt >= PAUSES_FOR_ONE * ATTEMPTS_FOR_ALL || copier->pauses >= PAUSES_FOR_ALL)
            return outcome;
        copier->pauses++;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
}

enum buffer_outcome copy_buffer(struct buffer_copier *copier, uint64_t address)
{
    copier->head = (struct buffer_head){0};
    copier->thread_name[0] = '\0';
    return space_is_live(copier->space) ? copy_live_buffer(copier, address)
                                        : copy_still_buffer(copier, address);
}

enum buffer_outcome copy_queue(struct buffer_copier *copier, const struct buffer_head heads[],
                               size_t count)
{
    const struct jvm_engine *engine = copier->engine;
    struct history *history = &copier->history;
    size_t complete = 0;
    begin_history(history);
    for (size_t i = 0; i < count; i++) {
        if (!space_read_all(copier->space, heads[i].address, copier->copies[0],
                            engine->buffer_size))
            return BUFFER_DAMAGED;
        /* A buffer that lies wholly inside one entry has no `last`. */
        enum buffer_outcome outcome = take_head(copier, copier->copies[0]);
        if (outcome != BUFFER_COPIED && outcome != BUFFER_UNSTEADY)
            return BUFFER_DAMAGED;
        if (outcome == BUFFER_COPIED)
            complete = history->bytes.count + copier->head.last + 1 - copier->head.first;
        append_bytes(copier, copier->head.first, engine->record_size);
    }
    history->bytes.count = complete;
    return complete > 0 && has_history(history) ? BUFFER_COPIED : BUFFER_UNSTEADY;
}
