/* The files of one output= option: names, size limits and generations. Under the drain's lock. */
#ifndef TDFT_RUNTIME_STREAMING_OUTPUT_FILE_H
#define TDFT_RUNTIME_STREAMING_OUTPUT_FILE_H

#include "layout/folder.h"
#include "options/files.h"

enum {
    GENERATION_LIMIT = 36
};

struct output_file {
    const struct file_option *option;
    char pattern[PATH_BUFFER_SIZE]; /* absolute, with all but the # filled in */
    char path[PATH_BUFFER_SIZE];
    size_t mark; /* where the # is */
    struct {
        uint64_t inode; /* 0 if not made yet */
        bool has_pid;
    } generations[GENERATION_LIMIT];
    uint32_t generation;
    bool adds_pid;
    int kept_fd; /* in the drain thread's own table; else -1 */
    struct segment_header header;
    uint64_t segment_offset;
    uint64_t segment_limit;
    /*
     * The last header that was written. It is of the segment before, if this one failed to start.
     */
    struct {
        bool exists;
        uint32_t generation;
        uint64_t offset;
        uint16_t flags;
    } written;
};

/* All of these return false, with errno, on failure. A forked child calls the first again. */
bool output_file_create(struct output_file *file, const struct file_option *option,
                        const struct segment_header *identity);

/* Appends to the segment, and then takes the bytes into its length. */
bool output_file_append(struct output_file *file, struct slice bytes);

/* Starts a segment in the next generation, or in the other half of a single file. */
bool output_file_rotate(struct output_file *file);

/* Says in the file that it lacks what follows. This takes no space, so a full disk allows it. */
bool output_file_flag_cut(struct output_file *file);

/* Writes how the process ended into each file. */
void output_file_stamp(struct output_file *file, enum ending ending, uint32_t signal);

#endif
