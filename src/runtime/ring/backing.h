/* The memory behind the ring: a shared file if at all possible. */
#ifndef TDFT_RUNTIME_RING_BACKING_H
#define TDFT_RUNTIME_RING_BACKING_H

#include "layout/folder.h"
#include "layout/ring.h"
#include "options/files.h"

struct backing {
    struct ring_view ring;
    char path[PATH_BUFFER_SIZE]; /* empty for private memory */
    char first_path[PATH_BUFFER_SIZE];
    uint64_t inode;
    bool is_named_by_user;
    bool needs_populating;
};

/* A forked child calls this again, and gets a file named after its parent's. */
bool backing_create(struct backing *backing, const struct startup *startup,
                    const struct segment_header *identity);

/* In a forked child: lets go of the parent's file, leaving harmless memory at its address. */
void backing_disown(struct backing *backing);

/* At a normal exit. */
void backing_remove_unless_kept(const struct backing *backing);

#endif
