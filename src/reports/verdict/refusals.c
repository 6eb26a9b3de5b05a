#include "reports/verdict/refusals.h"

enum {
    REFUSALS_CITED = 3
};

/* "19:17:16:534723108 GMT j9mm.101 -   ... returning NULL! 1048584 bytes requested for ..." */
static const char *read_refusal(const struct inquiry *inquiry, const char *line)
{
    const char *const mark = "NULL! ";
    const char *size = strstr(line, mark);
    if (!size || !(strstr(line, " GMT j9mm.100 ") || strstr(line, " GMT j9mm.101 ")))
        return NULL;
    struct slice rest = slice_of(size + strlen(mark));
    uint64_t bytes = 0;
    if (!slice_to_decimal(slice_take_digits(&rest), &bytes) || !slice_starts_with(rest, " bytes"))
        return NULL;
    return phrase(inquiry, "%s bytes at %.8s UTC",
                  spelled(inquiry->section, UNIT_COUNT, (double)bytes), line);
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
