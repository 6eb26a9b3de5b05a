/* .tdft files as a source of events. */
#ifndef TDFT_READER_NATIVE_NATIVE_H
#define TDFT_READER_NATIVE_NATIVE_H

#include "reader/source.h"

bool native_add(struct trace *trace, struct input *input);
void native_finish(struct trace *trace);
void native_release(struct trace *trace);

/* How far each track of a live process has been read, from one copy of its ring to the next. */
struct bookmarks {
    struct bookmark *table;
    bool is_set;
};

/* After trace_finish: makes the trace begin at the bookmarks, and moves them to its end. */
void native_resume(struct trace *trace, struct bookmarks *bookmarks, bool is_last);
void bookmarks_free(struct bookmarks *bookmarks);

#endif
