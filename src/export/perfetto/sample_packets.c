#include "export/perfetto/sample_packets.h"

#include "export/viewers.h"

enum {
    /* Frames have their names already, and Perfetto only insists that they are in some mapping. */
    ONLY_MAPPING = 1
};

struct logged_sample {
    int64_t steady_ns;
    const struct thread *thread;
    const struct name *stack;
};

static void log_sample(void *context, const struct open_sample *sample)
{
    struct sample_log *log = context;
    struct slice pointers = {(const char *)sample->frames.items,
                             sample->frames.count * sizeof *sample->frames.items};
    *VECTOR_PUSH(log->all) = (struct logged_sample){sample->steady_ns, sample->thread,
                                                    name_table_find(&log->stacks, pointers)};
}

void sample_log_init(struct sample_log *log)
{
    *log = (struct sample_log){.samples = {.observe = log_sample, .context = log}};
}

/* A frame has the id of its function's name. */
static uint64_t intern_frame(struct packets *packets, const char *function)
{
    size_t known = packets->interned[INTERNED_FUNCTION_NAME].all.count;
    uint64_t id = intern_text(packets, INTERNED_FUNCTION_NAME, slice_of(function));
    struct sink *out = &packets->new_entries;
    if (known == 0) {
        size_t mapping = proto_open(out, INTERNED_MAPPING);
        proto_number(out, ENTRY_ID, ONLY_MAPPING);
        proto_close(out, mapping);
    }
    if (id > known) {
        size_t frame = proto_open(out, INTERNED_FRAME);
        proto_number(out, ENTRY_ID, id);
        proto_number(out, FRAME_FUNCTION, id);
        proto_number(out, FRAME_MAPPING, ONLY_MAPPING);
        proto_number(out, FRAME_OFFSET, id);
        proto_close(out, frame);
    }
    return id;
}

static void intern_stack(struct packets *packets, struct sample_log *log, const struct name *stack)
{
    size_t depth = stack->size / sizeof(const char *);
    uint64_t *frames = allocate(depth, sizeof *frames);
    for (size_t i = 0; i < depth; i++) {
        const char *function;
        memcpy(&function, stack->text + i * sizeof function, sizeof function);
        frames[i] = intern_frame(packets, settled_name(&log->samples.methods, function));
    }
    struct sink *out = &packets->new_entries;
    size_t entry = proto_open(out, INTERNED_CALLSTACK);
    proto_number(out, ENTRY_ID, stack->index + 1);
    while (depth-- > 0)
        proto_number(out, CALLSTACK_FRAME, frames[depth]);
    proto_close(out, entry);
    free(frames);
}

void write_samples(struct packets *packets, struct sample_log *log)
{
    samples_finish(&log->samples);
    /* All go with the first sample, since Perfetto sorts samples by time before it reads them. */
    for (size_t i = 0; i < log->stacks.all.count; i++)
        intern_stack(packets, log, log->stacks.all.items[i]);
    for (size_t i = 0; i < log->all.count && output_keep_up(&packets->output); i++) {
        const struct logged_sample *sample = &log->all.items[i];
        struct sink *out = packet_begin(packets, sample->steady_ns, PACKET_PERF_SAMPLE);
        proto_number(out, SAMPLE_PID, viewer_pid(sample->thread->process));
        proto_number(out, SAMPLE_TID, viewer_tid(sample->thread));
        proto_number(out, SAMPLE_CALLSTACK, sample->stack->index + 1);
        packet_end(packets);
    }
}

void sample_log_free(struct sample_log *log)
{
    samples_free(&log->samples);
    name_table_free(&log->stacks);
    free(log->all.items);
}
