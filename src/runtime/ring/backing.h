/* The memory behind the ring: a shared file if at all possible. */
#ifndef TDFT_RUNTIME_RING_BACKING_H
#define TDFT_RUNTIME_RING_BACKING_H

#include "layout/folder.h"
#include "layout/ring.h"
#include "options/files.h"

struct mapped_file {
    void *start;
    size_t size;
};

struct backing {
    struct ring_view ring;
    struct mapped_file spare; /* until the ring is made in it */
    bool was_spare;
    bool needs_populating;

    /* Of the ring or the spare. */
    char path[PATH_BUFFER_SIZE]; /* empty if it has no name */
    uint64_t inode;
    bool is_named_by_user;
    /* The first place that was tried in vain, for a warning once the process records. */
    int first_error;
    char first_failure[256];

    /* Of the nearest and the first ancestor to have recorded in a file, or of this process. */
    char nearest_path[PATH_BUFFER_SIZE];
    char first_path[PATH_BUFFER_SIZE];
    bool is_nearest_named_by_user;
};

/*
 * Makes the file now, as a spare, for a process that may lose the means before it records. Gives a
 * descriptor for the caller to close, or -1. It says nothing.
 */
int backing_reserve(struct backing *backing, const struct startup *startup,
                    const struct segment_header *identity, bool may_be_nameless);
void backing_drop_spare(struct backing *backing);

/* Uses the spare if it can. A forked child's file is named after its parent's. */
bool backing_create(struct backing *backing, const struct startup *startup,
                    const struct segment_header *identity);

/* Removes what dead children left and nobody needs. Returns how many files are left. */
size_t backing_sweep(const struct backing *backing, const struct startup *startup);

/* In a forked child: lets go of the parent's file, leaving harmless memory at its address. */
void backing_disown(struct backing *backing);

/* Whether the file is to stay after a normal exit. */
/* `size`, or less where the address space is limited, since the program needs that itself. */
uint64_t backing_affordable_size(uint64_t size);
uint64_t backing_size_for(const struct startup *startup);

bool backing_is_kept(const struct startup *startup);

/* At a normal exit. */
void backing_remove_unless_kept(const struct backing *backing, const struct startup *startup);

#endif
