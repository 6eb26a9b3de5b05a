/* Whole reads and writes on descriptors. Safe in signal handlers; failures leave errno set. */
#ifndef TDFT_BASE_IO_H
#define TDFT_BASE_IO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

bool write_all(int fd, const void *bytes, size_t size);
bool write_all_at(int fd, const void *bytes, size_t size, uint64_t offset);

/* Returns fewer than `size` bytes only at the end of the file, and -1 on an error. */
ssize_t read_at(int fd, void *bytes, size_t size, uint64_t offset);

static inline bool read_all_at(int fd, void *bytes, size_t size, uint64_t offset)
{
    return read_at(fd, bytes, size, offset) == (ssize_t)size;
}

/* Reads a short file such as those under /proc. Returns the size, or -1. */
ssize_t read_small_file(const char *path, char *buffer, size_t capacity);

#endif
