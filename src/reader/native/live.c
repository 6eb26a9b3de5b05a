/* Reading the recorder of a process that is still running. */
#include "reader/native/recording.h"

#include "layout/folder.h"
#include "layout/ring.h"

#include <sys/mman.h>
#include <unistd.h>

struct bookmark {
    uint32_t track;
    struct position position;

    UT_hash_handle hh;
};

static bool copy_into(int fd, const struct ring_view *ring)
{
    if (ftruncate(fd, (off_t)ring->size) != 0)
        return false;
    void *destination = mmap(NULL, ring->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (destination == MAP_FAILED)
        return false;
    ring_copy(ring, destination, &(struct ring_view){0});
    munmap(destination, ring->size);
    return true;
}

void freeze_if_live(struct input *input)
{
    input->is_live = file_is_in_use(input->fd);
    void *mapping =
        input->is_live ? mmap(NULL, input->size, PROT_READ, MAP_SHARED, input->fd, 0) : MAP_FAILED;
    if (mapping == MAP_FAILED)
        return;
    struct ring_view ring;
    int copy =
        ring_view_open(&ring, mapping, input->size) ? memfd_create("tdftrace", MFD_CLOEXEC) : -1;
    if (copy >= 0 && copy_into(copy, &ring)) {
        close(input->fd);
        input->fd = copy;
    } else if (copy >= 0) {
        close(copy);
    }
    munmap(mapping, input->size);
}

static void resume_track(struct native_track *track, struct bookmarks *bookmarks, bool is_last)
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
    if (!is_last)
        track->last_losses.count = 0;
    if (track->extents.count == 0)
        return;
    const struct extent *last = &track->extents.items[track->extents.count - 1];
    if (last->sequence >= bookmark->position.sequence)
        bookmark->position = (struct position){last->sequence, last->end};
}

void native_resume(struct trace *trace, struct bookmarks *bookmarks, bool is_last)
{
    struct recording *recording = trace->native ? trace->native->recordings : NULL;
    for (struct native_track *track = recording ? recording->tracks : NULL; track;
         track = track->hh.next)
        resume_track(track, bookmarks, is_last);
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
