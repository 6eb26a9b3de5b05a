/*
 * A collector completes a stream just after its process has died, which is also when people read
 * it. So it holds a lock of a second kind, which a new process that wants the name does not see.
 */
#ifndef TDFT_LAYOUT_COMPLETION_H
#define TDFT_LAYOUT_COMPLETION_H

#include <stdbool.h>

/* The promise lasts until the descriptor is closed. */
void promise_completion(int fd);

/* Whether the file may still grow. If its process has ended, this waits a little for the rest. */
bool file_is_growing(int fd);

#endif
