/* A list of recorder files and streams that other processes have made, and may still change. */
#ifndef TDFT_LIVE_FOUND_FILES_H
#define TDFT_LIVE_FOUND_FILES_H

#include "base/memory.h"
#include "layout/folder.h"

#include <sys/types.h>

struct found_file {
    char *path;
    struct segment_header header;
    dev_t device;
    ino_t inode;
    uid_t owner;
    pid_t pid; /* of its running process, in our terms; 0 if that is not known */
    bool is_ours;
    bool is_in_use;
    bool is_in_default_folder;
    bool has_scribe; /* of a recorder */
    bool is_folded;  /* of a stream: its recorder has been added since it was found */
};

typedef VECTOR(struct found_file) found_files;

#define ANYONE ((uid_t)-1)

/* Under /proc/PID, it has a link to each mapped file. */
#define MAPPED_FILES "map_files/"

struct wanted_file {
    enum segment_kind kind;
    uid_t owner; /* or ANYONE */
    ino_t inode; /* 0: any */
};

/*
 * Gives its entry, which may be an earlier one. Else null, with EBADMSG if it is of another kind.
 */
struct found_file *add_if_wanted(found_files *files, const char *path, struct wanted_file wanted);

/*
 * Its owner may have put anything in its place since, so these act only on the file that was found.
 * On failure they set errno.
 */
int open_found(const struct found_file *file, int access);
bool remove_found(const struct found_file *file);

/* The first file of that recording, or null. */
struct found_file *find_recording(const found_files *files, uint64_t recording);

void sort_by_start(found_files *files);
void found_files_free(found_files *files);

#endif
