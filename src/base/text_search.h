/* Finding parts and lines in a text. */
#ifndef TDFT_BASE_TEXT_SEARCH_H
#define TDFT_BASE_TEXT_SEARCH_H

#include "base/slice.h"

/* Around the first `mark`, in its own letter case. If there is none, it changes nothing. */
static inline bool split_at_first(struct slice text, const char *mark, struct slice *before,
                                  struct slice *after)
{
    const char *found = memmem(text.data, text.size, mark, strlen(mark));
    if (!found)
        return false;
    *before = slice_between(text.data, found);
    *after = slice_between(found + strlen(mark), slice_end(text));
    return true;
}

/* The same around the last. */
static inline bool split_at_last(struct slice text, const char *mark, struct slice *before,
                                 struct slice *after)
{
    struct slice skipped;
    if (!split_at_first(text, mark, &skipped, after))
        return false;
    while (split_at_first(*after, mark, &skipped, after))
        continue;
    *before = slice_between(text.data, slice_end(skipped));
    return true;
}

/* It ignores letter case. */
static inline bool has_line_starting(struct slice text, const char *prefix)
{
    while (text.size > 0) {
        if (slice_starts_with(slice_take_line(&text), prefix))
            return true;
    }
    return false;
}

#endif
