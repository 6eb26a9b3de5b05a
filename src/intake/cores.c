#include "intake/cores.h"

#include "base/escape.h"
#include "base/units.h"
#include "intake/core_space.h"
#include "process_memory/jvm_trace.h"

enum {
    UNPROMISING_SIZE_LIMIT = 256 << 20
};

struct core_search {
    struct core_space core;
    struct holding *holding;
    const char *name;
    struct core_yield yield;
};

static struct sink *begin_clause(struct core_yield *yield)
{
    sink_text(&yield->message, sink_size(&yield->message) > 0 ? "; " : "");
    return &yield->message;
}

static void take_jvm_trace(struct core_search *search, const struct jvm_engine *engine)
{
    struct stream *stream = search->core.stream;
    struct jvm_trace trace = copy_jvm_trace(&search->core.base, engine, search->name);
    struct sink lost = sink_growing();
    if ((trace.input || engine->address) && put_lost_buffers(&lost, &trace)) {
        escape_for_terminal(begin_clause(&search->yield), sink_slice(&lost));
        search->yield.has_loss = true;
    }
    sink_free(&lost);
    if (!trace.input)
        return;
    stream->allowance->kept += trace.held_size;
    if (!stream->file && !may_keep(stream->allowance)) {
        stream_fail(stream, FAULT_REFUSED, KEEPING_REFUSAL);
        input_close(trace.input);
        return;
    }
    if (!engine->address)
        sink_text(begin_clause(&search->yield),
                  "the JVM's buffers were found without its trace engine, so its options are not "
                  "known, and threads may be missing");
    trace.input->is_damaged = search->yield.has_loss || !engine->address;
    VECTOR_APPEND(search->yield.traces, trace.input);
}

struct ring_source {
    struct address_space *space;
    struct range left;
};

static size_t pull_ring(struct stream *stream, char *bytes, size_t size)
{
    struct ring_source *ring = stream->source;
    size = size < range_size(ring->left) ? size : (size_t)range_size(ring->left);
    size = ring->space->read(ring->space, ring->left.start, bytes, size);
    ring->left.start += size;
    return size;
}

static void take_ring(struct core_search *search, struct sign sign)
{
    struct stream *stream = search->core.stream;
    struct ring_source source = {&search->core.base, {sign.address, sign.address + sign.size}};
    /* In a plain file, it was sent as it is. */
    if (stream->file && sign.size <= stream->file->size)
        stream->allowance->sent += sign.size;
    struct stream ring = expanded_stream(pull_ring, &source, stream->allowance);
    struct input *input = hold_stream(search->holding, search->name, &ring);
    if (input) {
        input->is_ring_in_core = true;
        VECTOR_APPEND(search->yield.traces, input);
    }
    if (ring.fault != FAULT_NONE)
        stream_fail(stream, ring.fault, ring.reason);
    stream_close(&ring);
}

static void take_traces(struct core_search *search)
{
    struct search signs = {0};
    struct jvm_engine engine;
    if (find_jvm_engine(&engine, &search->core.base, &signs, SEARCH_UNTIL_FOUND))
        take_jvm_trace(search, &engine);
    for (size_t i = 0; i < signs.rings.count; i++)
        take_ring(search, signs.rings.items[i]);
    jvm_engine_free(&engine);
    search_free(&signs);
}

static bool promises_trace(const struct core_hints *hints)
{
    return hints->has_trace_engine || hints->has_our_library || hints->recorder_path[0];
}

static void explain_absence(struct sink *out, const struct core_hints *hints, bool is_cut)
{
    sink_text(out, "no trace in this core: ");
    if (hints->recorder_path[0]) {
        sink_text(out, "it leaves out the recorder file, so read ");
        escape_for_terminal(out, slice_of(hints->recorder_path));
        sink_text(out, " itself, or set /proc/PID/coredump_filter to 0x3b next time");
    } else if (is_cut) {
        sink_text(out, "it may have been in the part that is missing; ask for the whole file, and "
                       "check ulimit -c and the room on the disk");
    } else if (hints->has_trace_engine) {
        sink_text(out,
                  "OpenJ9's trace engine was loaded, but no buffer of its own can be read; ask "
                  "for the Snap and the javacore");
    } else if (hints->has_openj9) {
        sink_text(out, "this OpenJ9 JVM ran without its trace engine; remove -Xtrace:none, and "
                       "ask for the javacore");
    } else if (hints->has_other_jvm) {
        sink_text(out, "this JVM is not OpenJ9, and keeps none; open the core with jhsdb");
    } else if (hints->has_our_library) {
        sink_text(out, "it lacks the recorder; try 'tdftrace report --last', or set "
                       "/proc/PID/coredump_filter to 0x3b next time");
    } else {
        sink_text(out, "it has neither OpenJ9's buffers nor a recorder of ours; open it with gdb, "
                       "and next time use 'tdftrace run --probe crash'");
    }
}

static void search_memory(struct core_search *search)
{
    struct core_space *core = &search->core;
    struct core_yield *yield = &search->yield;
    core_space_load(core);
    yield->was_searched = true;
    bool is_cut = core->size < core->layout.size;
    /* A fault of the stream is told by its caller. */
    if (is_cut && core->stream->fault == FAULT_NONE) {
        sink_text(begin_clause(yield), "the core is cut short, at ");
        put_byte_size(&yield->message, (double)core->size);
        sink_text(&yield->message, " of ");
        put_byte_size(&yield->message, (double)core->layout.size);
    }
    yield->has_loss = is_cut;
    take_traces(search);
    if (yield->traces.count == 0 && core->stream->fault != FAULT_REFUSED)
        explain_absence(begin_clause(yield), &core->layout.hints, is_cut);
}

struct core_yield search_core(struct holding *holding, const char *name, bool is_named,
                              struct stream *stream)
{
    struct core_search search = {.holding = holding, .name = name, .yield.message = sink_growing()};
    const struct core_layout *layout = &search.core.layout;
    if (!core_space_open(&search.core, stream)) {
        if (is_named)
            sink_text(
                &search.yield.message,
                "no trace in this core: its headers are cut short or garbled; ask for it again");
    } else if (!is_named && layout->hints.has_names && !promises_trace(&layout->hints) &&
               layout->size > UNPROMISING_SIZE_LIMIT) {
        sink_text(&search.yield.message,
                  "this large core was not searched, since its process had loaded neither OpenJ9's "
                  "trace engine nor libtdftrace; name it to search it all the same");
    } else {
        search_memory(&search);
    }
    core_space_close(&search.core);
    return search.yield;
}

void core_yield_free(struct core_yield *yield)
{
    free(yield->traces.items);
    sink_free(&yield->message);
}
