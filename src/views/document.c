#include "views/views.h"

void document_add(struct document *document, const struct section *section)
{
    if (section->verdicts.count > 0)
        document->verdicts = section;
    else
        *VECTOR_PUSH(document->sections) = section;
    for (size_t i = 0; i < section->findings.count; i++) {
        struct finding finding = section->findings.items[i];
        finding.order = document->findings.count;
        *VECTOR_PUSH(document->findings) = finding;
    }
}

static int by_importance(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    return a->importance != b->importance ? COMPARE(b->importance, a->importance)
                                          : COMPARE(a->order, b->order);
}

static int highest_importance(const struct section *section)
{
    int highest = 0;
    for (size_t i = 0; i < section->findings.count; i++)
        highest = section->findings.items[i].importance > highest
                      ? section->findings.items[i].importance
                      : highest;
    return highest;
}

static int by_best_finding(const void *left, const void *right)
{
    const struct section *a = *(const struct section *const *)left;
    const struct section *b = *(const struct section *const *)right;
    int order = COMPARE(highest_importance(b), highest_importance(a));
    return order ? order : strcmp(b->name, a->name);
}

void document_rank(struct document *document)
{
    VECTOR_SORT(document->findings, by_importance);
    VECTOR_SORT(document->sections, by_best_finding);
}

void document_free(struct document *document)
{
    free(document->sections.items);
    free(document->findings.items);
}

size_t first_shown_row(const struct table *table, size_t limit)
{
    return table->keeps_end && row_count(table) > limit ? row_count(table) - limit : 0;
}
