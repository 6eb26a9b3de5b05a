#include "analysis/samples.h"

#include "analysis/own_code.h"
#include "analysis/tracepoint_ids.h"
#include "layout/sampling.h"
#include "model/stack.h"

#include <math.h>

enum role {
    METHOD_START,
    METHOD_CALLER,
    TWO_METHOD_CALLERS,
    LAST_METHOD_CALLER,
    CODE_START,
    CODE_CALLER,
    UNSAMPLED_TIME,
    /* The rest give names. */
    METHOD_NAME,
    FALLBACK_NAME,
    LOADED_METHOD,
    COMPILED_METHOD,
    OLD_COMPILED_METHOD,
    AOT_METHOD
};

const struct watch sample_watches[] = {
    {"omrti", 8, METHOD_START, "n"},
    {"omrti", 9, METHOD_CALLER, "n"},
    {"omrti", 10, METHOD_NAME, "ns"},
    {"omrti", 11, METHOD_NAME, "ns"},
    {"omrti", 12, FALLBACK_NAME, "nns"},
    {"j9jit", 39, METHOD_START, "n"},
    {"j9jit", 40, TWO_METHOD_CALLERS, "nn"},
    {"j9jit", 41, LAST_METHOD_CALLER, "n"},
    {"j9jit", 15, METHOD_START, "n"},
    {"j9jit", 16, METHOD_CALLER, "n"},
    {"j9jit", 44, COMPILED_METHOD, "sssnnnnnn"},
    {"j9jit", 18, OLD_COMPILED_METHOD, "sssnnnnnnnsnnnn"},
    {"j9jit", 45, AOT_METHOD, "snnnnnn"},
    {"j9vm", 333, LOADED_METHOD, "sssn"},
    {"probe_cpu", CPU_SAMPLE, CODE_START, "n"},
    {"probe_cpu", CPU_CALLER, CODE_CALLER, "n"},
    {"probe_cpu", CPU_UNSAMPLED, UNSAMPLED_TIME, "nns"},
    {0},
};

static void add_frame(frame_names *frames, const char *name)
{
    if (frames->count < CALL_TREE_DEPTH_LIMIT)
        VECTOR_APPEND(*frames, name);
}

static void add_method(struct samples *samples, frame_names *frames, const struct event *event,
                       uint64_t key)
{
    add_frame(frames,
              name_sampled_frame(&samples->methods, event_process(event), key, frames->count == 0));
}

/* Code with no name counts under its object, since each address would be a function of its own. */
static const char *code_name(struct samples *samples, const struct frame *frame)
{
    char buffer[1024];
    struct sink text = sink_over(buffer, sizeof buffer);
    if (!frame->source.function && frame->place->name.object)
        sink_printf(&text, "[%s]", basename(frame->place->name.object));
    else
        put_frame_name(&text, frame);
    return name_table_find(&samples->names, sink_slice(&text))->text;
}

static void add_code(struct samples *samples, frame_names *frames, const struct event *event,
                     const struct arguments *arguments)
{
    struct stack_walk walk;
    stack_walk_start(&walk, event, arguments);
    const char *own = name_table_find(&samples->names, slice_of(OWN_CODE_NAME))->text;
    size_t for_runtime = frames->count == 0 ? count_frames_for_runtime(walk) : 0;
    size_t depth = 0;
    for (struct frame frame; stack_walk_next(&walk, &frame); depth++) {
        const char *name =
            depth < for_runtime || is_own_code(&frame) ? own : code_name(samples, &frame);
        if (name != own || frames->count == 0 || frames->items[frames->count - 1] != own)
            add_frame(frames, name);
    }
}

static void close_sample(struct samples *samples, struct open_sample *sample)
{
    frame_names *frames = &sample->frames;
    if (frames->count == 0)
        return;
    if (samples->observe)
        samples->observe(samples->context, sample);
    if (frames->count > samples->deepest)
        samples->deepest = frames->count;
    struct call_node *node = &samples->tree.root;
    while (frames->count > 0)
        node = call_tree_child(&samples->tree, node, frames->items[--frames->count]);
    node->self++;
    samples->count++;
}

static void name_method(struct samples *samples, const struct event *event, enum role role,
                        const struct value *values)
{
    static const struct {
        uint8_t key, name; /* among the arguments */
        enum name_period period;
    } places[] = {
        [METHOD_NAME] = {0, 1, NAMED_FROM_NOW},
        [FALLBACK_NAME] = {1, 2, NAMED_UNLESS_KNOWN},
        [LOADED_METHOD] = {3, 0, NAMED_FROM_NOW},
        [COMPILED_METHOD] = {8, 2, NAMED_ALL_ALONG},
        [OLD_COMPILED_METHOD] = {14, 2, NAMED_ALL_ALONG},
        [AOT_METHOD] = {6, 0, NAMED_ALL_ALONG},
    };
    struct sink name = sink_growing();
    sink_put(&name, values[places[role].name].text);
    if (role == LOADED_METHOD) {
        sink_char(&name, '.');
        sink_put(&name, values[1].text);
        sink_put(&name, values[2].text);
    }
    learn_method_name(&samples->methods, event_process(event), values[places[role].key].bits,
                      slice_trim(sink_slice(&name)), places[role].period);
    sink_free(&name);
}

static void add_unsampled(struct samples *samples, const struct event *event,
                          const struct value *values)
{
    struct unsampled_key key = {event_process(event), values[1].bits,
                                name_table_find(&samples->names, values[2].text)->text};
    samples->unsampled.record_size = sizeof(struct unsampled_time);
    struct unsampled_time *time = name_table_find(&samples->unsampled, BYTES_OF(key))->record;
    time->key = key;
    time->ns += (double)values[0].bits;
    if (key.thread_id == event_thread(event)->id)
        *VECTOR_AT(samples->accounted_ns, event_thread(event)->index) += (double)values[0].bits;
}

void samples_feed(struct samples *samples, const struct event *event, int role,
                  const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    struct open_sample *sample = VECTOR_AT(samples->open, event_thread(event)->index);
    frame_names *frames = &sample->frames;
    if (role >= METHOD_NAME) {
        name_method(samples, event, (enum role)role, values);
        return;
    }
    if (role == UNSAMPLED_TIME) {
        add_unsampled(samples, event, values);
        return;
    }
    if (role == CODE_CALLER && sample->is_whole)
        return;
    if (role == CODE_START)
        *VECTOR_AT(samples->accounted_ns, event_thread(event)->index) += SAMPLE_PERIOD_NS;
    if (role == METHOD_START || role == CODE_START) {
        close_sample(samples, sample);
        samples->thread_count += !sample->has_samples;
        sample->has_samples = true;
        sample->thread = event_thread(event);
        sample->steady_ns = event->steady_ns;
        sample->is_whole = event->tracepoint->ends_with_stack;
    } else if (frames->count == 0) {
        samples->strays += role == TWO_METHOD_CALLERS && values[1].bits != 0 ? 2 : 1;
        return;
    }
    if (role == CODE_START || role == CODE_CALLER)
        add_code(samples, frames, event, arguments);
    else
        add_method(samples, frames, event, values[0].bits);
    if (role == TWO_METHOD_CALLERS && values[1].bits != 0)
        add_method(samples, frames, event, values[1].bits);
    if (role == LAST_METHOD_CALLER)
        close_sample(samples, sample);
}

void samples_note_loss(struct samples *samples, const struct event *loss)
{
    close_sample(samples, VECTOR_AT(samples->open, event_thread(loss)->index));
}

void samples_feed_any(struct samples *samples, const struct event *event)
{
    static const struct watch none = {0};
    if (!event->tracepoint) {
        samples_note_loss(samples, event);
        return;
    }
    const struct watch **watch = VECTOR_AT(samples->watches, event->tracepoint->index);
    if (!*watch) {
        const struct watch *found = find_watch(sample_watches, event->tracepoint);
        *watch = found && watch_fits(found, event->tracepoint) ? found : &none;
    }
    struct arguments arguments;
    if (*watch != &none && event_decode(event, &arguments))
        samples_feed(samples, event, (*watch)->role, &arguments);
}

void samples_finish(struct samples *samples)
{
    for (size_t i = 0; i < samples->open.count; i++)
        close_sample(samples, &samples->open.items[i]);
    settle_method_names(&samples->methods, &samples->tree);
    call_tree_finish(&samples->tree);
}

double samples_unaccounted_ns(const struct samples *samples, const struct unsampled_time *time,
                              const struct process *earlier)
{
    if (!earlier || time->key.thread_id != earlier->summary.pid ||
        !slice_is(slice_of(time->key.reason), EARLY_TIME_REASON))
        return time->ns;
    /* The thread that called exec is one whose time agrees, or else the first. */
    double unaccounted_ns = time->ns;
    for (const struct thread *thread = earlier->threads; thread; thread = thread->hh.next) {
        if (thread->index >= samples->accounted_ns.count)
            continue;
        double rest_ns = time->ns - samples->accounted_ns.items[thread->index];
        if (fabs(rest_ns) <= SAMPLE_TOLERANCE_NS)
            return 0;
        if (thread->id == earlier->summary.pid && rest_ns > 0)
            unaccounted_ns = rest_ns;
    }
    return unaccounted_ns;
}

void samples_free(struct samples *samples)
{
    for (size_t i = 0; i < samples->open.count; i++)
        free(samples->open.items[i].frames.items);
    free(samples->open.items);
    free(samples->watches.items);
    free(samples->accounted_ns.items);
    name_table_free(&samples->names);
    sampled_methods_free(&samples->methods);
    name_table_free(&samples->unsampled);
    call_tree_free(&samples->tree);
}
