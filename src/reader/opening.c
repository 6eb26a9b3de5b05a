#include "reader/opening.h"

#include "base/calendar.h"
#include "base/io.h"
#include "input/memory_input.h"
#include "layout/completion.h"
#include "layout/folder.h"
#include "layout/ring.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_pipe(int from, int to, trace_test *is_a_trace)
{
    char block[16384];
    for (bool is_first = true;; is_first = false) {
        ssize_t size = read(from, block, sizeof block);
        if (size <= 0 || !write_all(to, block, (size_t)size))
            return size == 0;
        if (is_first && is_a_trace && size >= 8 && !is_a_trace(block))
            return true;
    }
}

/* The merge needs to seek, so what comes through a pipe is stored first. */
static struct input *spool(const char *name, struct slice start, int fd, trace_test *is_a_trace)
{
    FILE *copy = tmpfile();
    if (!copy)
        return NULL;
    bool is_copied =
        write_all(fileno(copy), start.data, start.size) && copy_pipe(fd, fileno(copy), is_a_trace);
    struct input *input = is_copied ? descriptor_input(name, fileno(copy)) : NULL;
    int error = errno;
    fclose(copy);
    errno = error;
    return input;
}

struct input *spool_pipe(const char *name, struct slice start, int fd)
{
    return spool(name, start, fd, NULL);
}

/*
 * Takes a still copy of a ring that is being written. False on failure; no input if it is no ring.
 */
static bool freeze(const char *name, int fd, size_t size, struct input **input)
{
    struct segment_header header;
    if (!read_segment_header(fd, &header) || header.kind != SEGMENT_RECORDER)
        return true;
    void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    struct ring_view ring;
    void *copy;
    bool is_ring = ring_view_open(&ring, mapping, size);
    *input = is_ring ? blank_input(name, size, &copy) : NULL;
    if (*input) {
        /* As with a snap, it tells of the moment at which the copy began. */
        int64_t end_ns = clock_ns(CLOCK_REALTIME);
        struct ring_view still;
        ring_copy(&ring, copy, &still);
        if (still.header->segment.ending == ENDING_UNKNOWN)
            still.header->segment.end_ns = end_ns;
    }
    munmap(mapping, size);
    return *input || !is_ring;
}

struct input *open_input(struct open_files *files, const char *name, int fd, trace_test *is_a_trace)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return NULL;
    if (!S_ISREG(status.st_mode))
        return spool(name, slice_of(""), fd, is_a_trace);
    bool is_live = file_is_growing(fd);
    struct input *input = NULL;
    if (is_live && !freeze(name, fd, (size_t)status.st_size, &input))
        return NULL;
    if (!input)
        input = files ? file_input(files, name, fd) : descriptor_input(name, fd);
    if (input)
        input->is_live = is_live;
    return input;
}
