/* Formats with one line for each event. Merging is serial; spelling uses a second core. */
#ifndef TDFT_EXPORT_LINES_H
#define TDFT_EXPORT_LINES_H

#include "reader/cursor.h"

struct line_format {
    void *options;
    /* Sees the events in order, and gives a number that `put` gets. May be null. */
    uint32_t (*annotate)(void *options, const struct event *event);
    /* Each thread has a state of its own. */
    void *(*open)(const void *options);
    /* The payload has SHORTCUT_SLACK bytes after it. */
    void (*put)(void *state, struct sink *out, const struct event *event, uint32_t annotation);
    void (*close)(void *state);
};

/* False, with errno, if writing fails. `count` may be null. */
bool write_lines(struct trace *trace, const struct filter *filter, const struct line_format *format,
                 int fd, uint64_t *count);

/* Text that depends only on a thread or a tracepoint, made once and found by their index. */
struct fragments {
    VECTOR(struct slice) by_index;
    struct arena arena;
};

enum {
    FRAGMENT_STEP = 32
};

/* Appends the fragment, if it has been kept. */
static inline bool fragment_put(const struct fragments *fragments, size_t index, struct sink *out)
{
    if (index >= fragments->by_index.count || !fragments->by_index.items[index].data)
        return false;
    struct slice text = fragments->by_index.items[index];
    if (text.size > FRAGMENT_STEP) {
        sink_put(out, text);
    } else {
        memcpy(sink_reserve(out), text.data, FRAGMENT_STEP);
        out->at += text.size;
    }
    return true;
}

/* Keeps what `out` holds from `start` on. */
void fragment_keep(struct fragments *fragments, size_t index, const struct sink *out, size_t start);
void fragments_free(struct fragments *fragments);

#endif
