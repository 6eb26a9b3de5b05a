#include "reports/verdict/refusals.h"

#include "reports/gc/javacore_history.h"

enum {
    REFUSALS_CITED = 3
};

/* The line starts with the time of day. */
static const char *read_refusal(const struct inquiry *inquiry, const char *line)
{
    double bytes = bytes_refused_in(line);
    if (isnan(bytes))
        return NULL;
    return phrase(inquiry, "%s bytes at %.8s UTC", spelled(inquiry->section, UNIT_COUNT, bytes),
                  line);
}

const char *cite_refusals(const struct inquiry *inquiry, const struct javacore *javacore)
{
    const char *last = NULL;
    for (size_t i = 0, cited = 0; i < javacore->gc_history.count && cited < REFUSALS_CITED; i++) {
        const struct javacore_line *line = &javacore->gc_history.items[i];
        const char *refusal = read_refusal(inquiry, line->text);
        if (!refusal)
            continue;
        last = last ? last : refusal;
        cited++;
        *VECTOR_PUSH(inquiry->verdict->evidence) = (struct evidence){
            .file = inquiry->scene->model->files.items[javacore->file],
            .line = line->number,
            .text = phrase(inquiry, "GC history: no room in the heap for %s", refusal),
        };
    }
    return last;
}
