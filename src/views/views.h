/* Reports as text, JSON and HTML. */
#ifndef TDFT_VIEWS_VIEWS_H
#define TDFT_VIEWS_VIEWS_H

#include "reports/common/report.h"

struct document {
    const char *title;
    bool is_overview; /* of several sections; else of exactly one */
    bool shows_all;   /* every row in text, and a larger page */
    VECTOR(const struct section *) sections;
    const struct section *verdicts; /* not among the others; may be null */
    finding_list findings;
    /* For the page, which reads the events again. Both are null if it is to have none. */
    struct trace *trace;
    const struct scene *scene;
};

void document_add(struct document *document, const struct section *section);

/* Puts the most important findings, and their sections, first. */
void document_rank(struct document *document);
void document_free(struct document *document);

void put_text_view(struct sink *out, const struct document *document);
void put_json_view(struct sink *out, const struct document *document);
void put_html_view(struct sink *out, const struct document *document);

/* For a view that shows the verdict itself. */
static inline bool is_of_verdict(const struct finding *finding)
{
    return finding->importance == CAUSE_FOUND;
}

/* The rows to show when there is room for `limit`. */
size_t first_shown_row(const struct table *table, size_t limit);

#endif
