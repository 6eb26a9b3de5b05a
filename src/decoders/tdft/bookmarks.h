/* How far each track of a live process has been read, from one copy of its ring to the next. */
#ifndef TDFT_DECODERS_TDFT_BOOKMARKS_H
#define TDFT_DECODERS_TDFT_BOOKMARKS_H

#include "model/model.h"

/* A zeroed one is at the start. */
struct bookmarks {
    struct bookmark *table;
    bool is_set;
};

/* Makes a finished model of one recorder begin at the bookmarks, and moves them to its end. */
void resume_at_bookmarks(struct model *model, struct bookmarks *bookmarks, bool is_last);
void bookmarks_free(struct bookmarks *bookmarks);

#endif
