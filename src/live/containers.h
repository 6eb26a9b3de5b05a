/* A container is, for us, the processes that share one view of the files which is not ours. */
#ifndef TDFT_LIVE_CONTAINERS_H
#define TDFT_LIVE_CONTAINERS_H

#include "live/found_files.h"

struct file_view {
    ino_t mount_namespace;
    dev_t root_device;
    ino_t root_inode;
};

struct container {
    struct file_view view;
    char root[32];          /* "/proc/PID/root", of its first process */
    VECTOR(char *) parents; /* where it may have users' folders, in its own terms */
};

struct survey {
    found_files files;
    VECTOR(struct container) containers;
    size_t refusals; /* processes and folders in containers that we have no right to look into */
};

/*
 * Finds the recorders in our default folders, those that any process maps, and unless TDFTRACE_DIR
 * chooses one folder, those in the default folders of containers.
 */
void survey_take(struct survey *survey);
void survey_free(struct survey *survey);

/* Whether the file is in one of its default folders, which it may share with us or with others. */
bool container_has(const struct container *container, const struct found_file *file);

/* False also if we may not look. */
bool sees_other_files(pid_t pid);

/* From its /etc/hostname, which engines provide. Empty if it has none. */
void read_host_name_of(pid_t pid, char *name, size_t capacity);

/* Null, or why there may be more than the survey found. */
const char *why_survey_is_partial(const struct survey *survey);

#endif
