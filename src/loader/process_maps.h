/* The lines of /proc/PID/maps. Nothing here allocates. */
#ifndef TDFT_LOADER_PROCESS_MAPS_H
#define TDFT_LOADER_PROCESS_MAPS_H

#include "base/slice.h"

struct maps_line {
    uint64_t start;
    uint64_t end;
    struct slice access; /* such as "r-xp" */
    uint64_t offset;
    uint64_t inode;
    const char *path; /* empty, or such as "[heap]", where no file is mapped */
    bool is_deleted;
};

/* Ends the kernel's name for a file with a NUL, before any " (deleted)". True if it had that. */
bool drop_deleted_mark(char *name, size_t size);

/* Returns whether to go on. */
typedef bool maps_visitor(const struct maps_line *line, void *context);

enum {
    MAPS_BUFFER_SIZE = 8192
};

/* False, with errno, if the file cannot be opened. */
bool visit_maps(const char *path, char buffer[MAPS_BUFFER_SIZE], maps_visitor *visit,
                void *context);
/* The same, from a descriptor, which it closes. */
bool visit_open_maps(int fd, char buffer[MAPS_BUFFER_SIZE], maps_visitor *visit, void *context);

#endif
