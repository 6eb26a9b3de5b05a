#include "process_memory/jvm_trace.h"

#include "process_memory/rebuilt_trc.h"

#include <elf.h>

enum {
    BUFFER_BYTES_LIMIT = 512 << 20
};

struct copying {
    struct buffer_copier copier;
    struct rebuilt_trc *trc;
    struct jvm_trace result;
    /* The records with the earliest and the latest time of writing. */
    struct buffer_head oldest;
    struct buffer_head newest;
};

static void note_outcome(struct copying *copying, enum buffer_outcome outcome)
{
    const struct buffer_copier *copier = &copying->copier;
    const struct buffer_head *head = &copier->head;
    struct jvm_trace *result = &copying->result;
    result->damaged_buffers += outcome == BUFFER_DAMAGED;
    if (outcome == BUFFER_UNSTEADY && result->unsteady_buffers++ == 0)
        snprintf(result->example, sizeof result->example, "0x%jx %.40s",
                 (uintmax_t)head->thread_ids[0], copier->thread_name);
    if (outcome != BUFFER_COPIED)
        return;
    rebuilt_trc_add(copying->trc, copier);
    if (!is_plausible_date(head->write_ms))
        return;
    if (copying->oldest.write_ms == 0 || head->write_ticks < copying->oldest.write_ticks)
        copying->oldest = *head;
    if (head->write_ticks >= copying->newest.write_ticks)
        copying->newest = *head;
}

static int by_thread_and_time(const void *left, const void *right)
{
    const struct buffer_head *a = left;
    const struct buffer_head *b = right;
    int order = COMPARE(a->thread_ids[0], b->thread_ids[0]);
    order = order ? order : COMPARE(a->write_ticks, b->write_ticks);
    return order ? order : COMPARE(a->last_ticks, b->last_ticks);
}

/* Buffers that were written out may have been reused since, and would not join up. */
static void copy_queues(struct copying *copying, const uint64_t buffers[], size_t count)
{
    VECTOR(struct buffer_head) heads = {0};
    for (size_t i = 0; i < count; i++) {
        struct buffer_head head;
        if (!read_buffer_head(&copying->copier, buffers[i], &head))
            copying->result.damaged_buffers++;
        else if (is_unwritten(&head))
            VECTOR_APPEND(heads, head);
    }
    VECTOR_SORT(heads, by_thread_and_time);
    for (size_t first = 0, end = 0; first < heads.count; first = end) {
        while (end < heads.count &&
               heads.items[end].thread_ids[0] == heads.items[first].thread_ids[0])
            end++;
        note_outcome(copying, copy_queue(&copying->copier, heads.items + first, end - first));
    }
    free(heads.items);
}

/* The times of writing in memory can be close together, which makes a poor estimate. */
static double ticks_per_ms(const struct trc_header *header, const struct buffer_head *newest)
{
    const double microseconds = 1e3;
    const double nanoseconds = 1e6;
    const double error_ms = 10;
    if (header->start_ticks / 1000 - header->start_ms + 2 <= 4)
        return microseconds;
    if (newest->write_ms <= header->start_ms || newest->write_ticks <= header->start_ticks)
        return nanoseconds;
    double ticks = (double)(newest->write_ticks - header->start_ticks);
    double ms = (double)(newest->write_ms - header->start_ms);
    double miss_ms = ticks / nanoseconds - ms;
    double tolerance_ms = error_ms + ms / 20;
    bool is_near = miss_ms <= tolerance_ms && -miss_ms <= tolerance_ms;
    return is_near || ticks < ms ? nanoseconds : ticks / ms;
}

/* One exact pair, later than all events, gives the decoder that rate. */
static void set_clock(struct trc_header *header, const struct copying *copying)
{
    const double longest = 1e18;
    if (header->start_ms == 0) {
        header->start_ticks = copying->oldest.write_ticks;
        header->start_ms = copying->oldest.write_ms;
    }
    double rate = ticks_per_ms(header, &copying->newest);
    uint64_t last_ticks = copying->trc->last_ticks;
    double ticks =
        last_ticks > header->start_ticks ? (double)(last_ticks - header->start_ticks) : 0;
    uint64_t ms = (uint64_t)((ticks < longest ? ticks : longest) / rate) + 1;
    double span = (double)ms * rate;
    header->last_write_ms = header->start_ms + ms;
    header->last_write_ticks = header->start_ticks + (uint64_t)(span < longest ? span : longest);
}

static void set_processor(struct trc_header *header, const struct address_space *space)
{
    static const struct {
        unsigned machine;
        uint32_t architecture;
        uint32_t subtype;
    } processors[] = {{EM_386, 1, 10},  {EM_X86_64, 6, 12}, {EM_PPC, 3, 7},     {EM_PPC64, 3, 7},
                      {EM_S390, 5, 11}, {EM_RISCV, 7, 13},  {EM_AARCH64, 8, 14}};
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (processors[i].machine == space->machine) {
            header->architecture = processors[i].architecture;
            header->subtype = processors[i].subtype;
        }
    }
    /* The 31-bit and the 64-bit Z have one number in ELF. */
    if (space->machine == EM_S390 && space->pointer_size == 4) {
        header->architecture = 2;
        header->subtype = 9;
    }
}

static void finish(struct copying *copying)
{
    const struct address_space *space = copying->copier.space;
    const struct jvm_engine *engine = copying->copier.engine;
    struct trc_header header = {
        .record_size = engine->record_size,
        .big_endian = space->big_endian,
        .mark = engine->address ? TRC_MARK_FROM_MEMORY : TRC_MARK_FROM_BUFFERS,
        .start_ticks = engine->start_ticks,
        .start_ms = engine->start_ms,
        .generations = engine->generations,
        .pointer_size = space->pointer_size,
        .service = engine->service,
        .startup_options = engine->startup_options,
        .trace_options = engine->trace_options,
    };
    set_processor(&header, space);
    set_clock(&header, copying);
    rebuilt_trc_finish(copying->trc, &header);
}

struct jvm_trace copy_jvm_trace(struct address_space *space, const struct jvm_engine *engine,
                                const char *name)
{
    struct copying copying = {
        .copier = buffer_copier_for(space, engine),
        .trc = rebuilt_trc_create(name, space->big_endian, engine->record_size),
        .result.damaged_buffers = engine->has_whole_list ? 0 : engine->missing_buffers,
    };
    size_t count = BUFFER_BYTES_LIMIT / engine->buffer_size;
    count = engine->buffers.count < count ? engine->buffers.count : count;
    copying.result.excess_buffers = engine->buffers.count - count;
    if (engine->queues_buffers && !space_is_live(space)) {
        copy_queues(&copying, engine->buffers.items, count);
    } else {
        for (size_t i = 0; i < count; i++)
            note_outcome(&copying, copy_buffer(&copying.copier, engine->buffers.items[i]));
    }
    /* With no engine, only a date shows that these are a JVM's buffers. */
    if (copying.trc->records.count > 0 && (engine->address || copying.oldest.write_ms)) {
        finish(&copying);
        copying.result.input = &copying.trc->base;
        copying.result.held_size = copying.trc->held_size;
    } else {
        input_close(&copying.trc->base);
    }
    buffer_copier_free(&copying.copier);
    return copying.result;
}

static void put_count(struct sink *out, size_t start, size_t count)
{
    sink_printf(out, "%s%zu of the JVM's trace buffers %s left out",
                sink_size(out) > start ? "; " : "", count, count == 1 ? "is" : "are");
}

bool put_lost_buffers(struct sink *out, const struct jvm_trace *trace)
{
    size_t start = sink_size(out);
    if (trace->unsteady_buffers > 0) {
        put_count(out, start, trace->unsteady_buffers);
        sink_printf(out, ", having been caught in the middle of a write (thread %s%s)",
                    trace->example, trace->unsteady_buffers > 1 ? " and others" : "");
    }
    if (trace->damaged_buffers > 0) {
        put_count(out, start, trace->damaged_buffers);
        sink_text(out, ", being absent or garbled");
    }
    if (trace->excess_buffers > 0) {
        put_count(out, start, trace->excess_buffers);
        sink_text(out, ", since only 512 MiB of them are read");
    }
    return sink_size(out) > start;
}
