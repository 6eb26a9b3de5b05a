/* A ring's content as a segment of blocks. Nothing here allocates. */
#ifndef TDFT_LAYOUT_SNAP_H
#define TDFT_LAYOUT_SNAP_H

#include "layout/batch.h"
#include "layout/ring.h"

enum {
    STATUS_SIZE_LIMIT = 36 * 1024
};

/* The record that holds a ring's losses, suspension, options and their history. */
struct slice ring_status(const struct ring_view *ring, int64_t time_ns,
                         char buffer[STATUS_SIZE_LIMIT]);

struct snap_room {
    struct block_batch batch;
    char status[STATUS_SIZE_LIMIT];
};

struct snap {
    const struct ring_view *ring; /* one that nobody is writing */
    enum segment_kind kind;       /* SEGMENT_STREAM leaves out what is already in the stream */
    int fd;
    uint64_t offset;
    uint64_t size_limit; /* of the file */
    struct snap_room *room;
};

/* False, with errno, if it cannot write. */
bool snap_write(const struct snap *snap);

/* Copies a live ring and writes the copy at the start of `fd`. */
bool snap_take(const struct ring_view *ring, int fd, uint64_t size_limit);

/* Snap.<date>.<time>.<pid>.<number>.tdft */
void put_snap_name(struct sink *name, uint32_t pid, uint32_t number);

#endif
