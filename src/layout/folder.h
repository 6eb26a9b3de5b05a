/* Where recorder files live, and whether their process still does. Nothing here allocates. */
#ifndef TDFT_LAYOUT_FOLDER_H
#define TDFT_LAYOUT_FOLDER_H

#include "base/sink.h"
#include "layout/format.h"

#include <limits.h>

#define TRACE_SUFFIX ".tdft"

enum {
    PATH_BUFFER_SIZE = PATH_MAX + SINK_RESERVE_LIMIT,
    FOLDER_CHOICES = 3
};

/* The user's folders, best first: under TDFTRACE_DIR alone if that is set. False past the last. */
bool default_folder(unsigned choice, struct sink *path);

bool has_chosen_folder(void);

/* Opens a folder only if it is the user's own, private, and not a link. Else -1 and errno. */
int open_private_folder(const char *path, bool create);

typedef void folder_visitor(int folder, const char *name, void *context);
void folder_visit(int folder, folder_visitor *visit, void *context);
/* Does nothing if `folder` is -1. */
void folder_visit_and_close(int folder, folder_visitor *visit, void *context);

bool read_segment_header(int fd, struct segment_header *header);

/* A recording process holds a lock on its file through its mapping, whatever its namespaces. */
bool file_is_in_use(int fd);

#endif
