/* The two members of a Health Center recording, one after the other, through every report. */
#include "input/memory_input.h"
#include "jvm_files/hcd/dictionary.h"
#include "jvm_files/hcd/frames.h"
#include "read_all.h"
#include "reports/analyse.h"

static void add_dictionary(struct trace *trace, struct slice bytes)
{
    struct input *input = memory_input("x.hcd/methoddictionary", bytes);
    if (trace_keep_input(trace, input) && is_method_dictionary(input, bytes))
        read_method_dictionary(&trace->model, input);
}

static bool add_frames(struct trace *trace, struct slice bytes)
{
    struct input *input = memory_input("x.hcd/trace", bytes);
    input->log = &trace->log;
    return trace_add_input(trace, is_hcd_frames(input, bytes) ? join_hcd_frames(input) : input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct slice all = {(const char *)data, size};
    const char *dictionary = memmem(data, size, "#Method", strlen("#Method"));
    struct slice frames = dictionary ? slice_between(all.data, dictionary) : all;
    struct trace trace = {.model.has_given_definitions = true};
    add_dictionary(&trace, slice_skip(all, frames.size));
    if (add_frames(&trace, frames)) {
        trace_finish(&trace);
        struct analysis analysis;
        analyse(&analysis, &trace, NULL, NULL);
        analysis_free(&analysis);
    }
    trace_close(&trace);
    return 0;
}
