/*
 * Paths in another process's root. That process chooses what is at them, and the kernel would
 * follow its absolute links into our own files. Failures give -1 and errno.
 */
#ifndef TDFT_BASE_OTHER_ROOT_H
#define TDFT_BASE_OTHER_ROOT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* The size of the "/proc/PID/root" that the path starts with, or 0. */
size_t root_prefix_size(const char *path);

/* The root that such a path leads through. */
int pin_root_of(const char *path);

/*
 * An O_PATH descriptor for what the path means in that root, which no link can lead out of.
 * `resolved` may be null, and else gets the path without links.
 */
int pin_within(int root, const char *path, char resolved[PATH_MAX]);

/* The same for a path that starts with "/proc/PID/root". */
int pin_through_proc(const char *path);

/* For reading, and only a regular file that is not one of the kernel's own. */
int open_within(int root, const char *path, char resolved[PATH_MAX]);

#endif
