/* Every report that has data, in every view. */
#ifndef TDFT_TESTS_FUZZ_OVERVIEW_H
#define TDFT_TESTS_FUZZ_OVERVIEW_H

#include "reports/analyse.h"
#include "views/views.h"

static inline void show_overview(struct trace *trace)
{
    struct analysis analysis;
    analyse(&analysis, trace, &(struct filter){0}, NULL);
    struct document document = {.title = "fuzz",
                                .is_overview = true,
                                .shows_all = true,
                                .trace = trace,
                                .scene = &analysis.scene};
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

#endif
