/* The little of a zip's layout that it takes to keep libarchive going in a damaged one. */
#ifndef TDFT_INTAKE_ZIP_LAYOUT_H
#define TDFT_INTAKE_ZIP_LAYOUT_H

#include "intake/stream.h"

bool is_zip(struct slice start);

/*
 * Whether it can seek, and ends with a directory of its own: one that is cut short may end with
 * that of a zip inside it. The stream is left at its start.
 */
bool zip_has_directory(struct stream *zip);

/* Goes on to the next member's header. Adds the directory's entries on the way to `listed`. */
bool zip_find_member(struct stream *zip, size_t *listed);

#endif
