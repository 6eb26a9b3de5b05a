/* Finding recorder files: those of running processes, and what dead ones left. */
#ifndef TDFT_LIVE_RECORDERS_H
#define TDFT_LIVE_RECORDERS_H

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

/* Each appends the .tdft files of this kind that it finds, skipping paths already listed. */
void find_in_default_folders(found_files *files); /* for root, those of all users */
void find_in_folder(found_files *files, const char *folder, const char *prefix,
                    enum segment_kind kind);
void find_mapped_by(found_files *files, long pid); /* sets errno if it may not look */
void find_mapped_by_anyone(found_files *files);
/* In each "tdftrace-UID" there. Returns how many folders it may not read. */
size_t find_in_users_folders(found_files *files, const char *parent);

/* For the files in use whose process hides its maps from us. */
void find_pids_by_locks(found_files *files);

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
