#include "decoders/tdft/bookmarks.h"

#include "decoders/tdft/recording.h"
#include "decoders/tdft/track_reader.h"

#include <stdlib.h>

struct bookmark {
    uint32_t track;
    struct position position;

    UT_hash_handle hh;
};

static void resume_track(struct stored_track *track, struct bookmarks *bookmarks, bool is_last)
{
    struct bookmark *bookmark;
    HASH_FIND(hh, bookmarks->table, &track->number, sizeof track->number, bookmark);
    if (!bookmark) {
        bookmark = allocate(1, sizeof *bookmark);
        bookmark->track = track->number;
        HASH_ADD(hh, bookmarks->table, track, sizeof bookmark->track, bookmark);
    }
    track->is_resumed = bookmarks->is_set;
    track->start = bookmark->position;
    /* They would be reported again at every look. The thread records them once it has room. */
    if (!is_last) {
        track->last_losses.count = 0;
        track->strand.part_count = track->extents.count;
    }
    if (track->extents.count == 0)
        return;
    const struct extent *last = &track->extents.items[track->extents.count - 1];
    if (last->sequence >= bookmark->position.sequence)
        bookmark->position = (struct position){last->sequence, last->end};
}

void resume_at_bookmarks(struct model *model, struct bookmarks *bookmarks, bool is_last)
{
    for (size_t i = 0; i < model->strands.count; i++) {
        if (model->strands.items[i]->type == &stored_track_type)
            resume_track((struct stored_track *)model->strands.items[i], bookmarks, is_last);
    }
    bookmarks->is_set = true;
}

void bookmarks_free(struct bookmarks *bookmarks)
{
    struct bookmark *bookmark = bookmarks->table;
    HASH_CLEAR(hh, bookmarks->table);
    for (struct bookmark *next; bookmark; bookmark = next) {
        next = bookmark->hh.next;
        free(bookmark);
    }
}
