/* Javacores of one JVM or of several, with a form feed between them, through every report. */
#include "input/memory_input.h"
#include "jvm_files/javacore/reading.h"
#include "read_all.h"
#include "reports/analyse.h"
#include "views/views.h"

enum {
    JAVACORE_LIMIT = 4
};

static void report(struct trace *trace)
{
    struct analysis analysis;
    analyse(&analysis, trace, &(struct filter){0}, NULL);
    struct document document = {.title = "fuzz", .is_overview = true, .shows_all = true};
    for (size_t i = 0; i < analysis.count; i++) {
        if (analysis.runs[i].section.has_data)
            document_add(&document, &analysis.runs[i].section);
    }
    document_rank(&document);
    struct sink out = sink_growing();
    put_json_view(&out, &document);
    put_text_view(&out, &document);
    put_html_view(&out, &document);
    sink_free(&out);
    document_free(&document);
    analysis_free(&analysis);
}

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
        report(&trace);
    trace_close(&trace);
    return 0;
}
