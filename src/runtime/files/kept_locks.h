/*
 * A mapping keeps its file's lock, which tells others that the file is in use. On overlayfs, which
 * is a container's root, it maps the file below and keeps nothing. There a descriptor has to.
 */
#ifndef TDFT_RUNTIME_FILES_KEPT_LOCKS_H
#define TDFT_RUNTIME_FILES_KEPT_LOCKS_H

#include <stdint.h>

/* For a locked file that has been mapped, before `fd` is closed. */
void keep_lock(int fd, const char *path);

/* Once the file is given up. */
void drop_kept_lock(uint64_t inode);

/* In a forked child, which would otherwise make its parent seem alive. */
void drop_inherited_locks(void);

#endif
