/* What only the parent knows of a program's end: its status, or after SIGKILL, its memory. */
#ifndef TDFT_LIVE_END_NOTE_H
#define TDFT_LIVE_END_NOTE_H

#include "layout/format.h"
#include "live/child.h"

bool needs_end_note(const struct segment_header *header, const struct child *child);

/* Adds it to the file as properties of the process with this header. False if it cannot. */
bool append_end_note(int fd, struct segment_header header, const struct child *child);

#endif
