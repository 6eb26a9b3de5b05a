/* ELF cores, each read both as a plain file and as a stream that cannot go back. */
#include "read_all.h"

#include "input/memory_input.h"
#include "intake/cores.h"

static size_t pull_slice(struct stream *stream, char *bytes, size_t size)
{
    struct slice *rest = stream->source;
    struct slice part = slice_first(*rest, size);
    memcpy(bytes, part.data, part.size);
    *rest = slice_skip(*rest, part.size);
    return part.size;
}

static void read_core(struct stream stream)
{
    struct holding *holding = holding_create();
    struct core_yield yield = search_core(holding, "core", true, &stream);
    struct trace trace = {.model.has_given_definitions = true};
    for (size_t i = 0; i < yield.traces.count; i++)
        trace_add_input(&trace, yield.traces.items[i]);
    trace_finish(&trace);
    read_all(&trace);
    trace_close(&trace);
    core_yield_free(&yield);
    holding_release(holding);
    stream_close(&stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct slice bytes = {(const char *)data, size};
    struct input *file = size > 0 ? memory_input("core", bytes) : NULL;
    if (!file)
        return 0;
    read_core(file_stream(file, &(struct allowance){0}));
    read_core(expanded_stream(pull_slice, &bytes, &(struct allowance){0}));
    input_close(file);
    return 0;
}
