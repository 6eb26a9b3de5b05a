/* Javacores of one JVM or of several, with a form feed between them, through every report. */
#include "input/memory_input.h"
#include "jvm_files/javacore/reading.h"
#include "overview.h"
#include "read_all.h"

enum {
    JAVACORE_LIMIT = 4
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trace trace = {.model.has_given_definitions = true};
    struct slice rest = {(const char *)data, size};
    for (size_t i = 0; i < JAVACORE_LIMIT && rest.size > 0; i++) {
        struct slice text = slice_take_until(&rest, '\f');
        struct input *input = memory_input("fuzz", text);
        if (trace_keep_input(&trace, input) && is_javacore(input, text))
            read_javacore(&trace.model, input);
    }
    trace_finish(&trace);
    if (trace.model.javacores.count > 0)
        show_overview(&trace);
    trace_close(&trace);
    return 0;
}
