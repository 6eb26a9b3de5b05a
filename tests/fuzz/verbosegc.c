/* Verbose GC logs, with a form feed between them, through every report. */
#include "input/memory_input.h"
#include "jvm_files/verbosegc/reading.h"
#include "overview.h"
#include "read_all.h"

enum {
    LOG_LIMIT = 4
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trace trace = {.model.has_given_definitions = true};
    struct slice rest = {(const char *)data, size};
    for (size_t i = 0; i < LOG_LIMIT && rest.size > 0; i++) {
        struct slice text = slice_take_until(&rest, '\f');
        struct input *input = memory_input("fuzz", text);
        if (trace_keep_input(&trace, input) && is_gc_log(input, text))
            read_gc_log(&trace.model, input);
    }
    trace_finish(&trace);
    if (trace.model.gc_logs.count > 0)
        show_overview(&trace);
    trace_close(&trace);
    return 0;
}
