#include "live/folder_search.h"

#include "base/other_root.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct search {
    found_files *files;
    const char *folder;
    const char *prefix;
    struct wanted_file wanted;
    size_t *refusals; /* may be null */
};

static bool join_path(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static void visit_entry(int folder, const char *name, void *context)
{
    (void)folder;
    const struct search *search = context;
    char path[PATH_MAX];
    if (slice_starts_with(slice_of(name), search->prefix) && join_path(path, search->folder, name))
        add_if_wanted(search->files, path, search->wanted);
}

static int open_folder(const char *path)
{
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    if (root_prefix_size(path) == 0)
        return open(path, flags);
    int pinned = pin_through_proc(path);
    if (pinned < 0)
        return -1;
    int folder = openat(pinned, ".", flags);
    int error = errno;
    close(pinned);
    errno = error;
    return folder;
}

static void search_folder(struct search search, folder_visitor *visit)
{
    int folder = open_folder(search.folder);
    if (folder < 0 && errno == EACCES && search.refusals)
        ++*search.refusals;
    folder_visit_and_close(folder, visit, &search);
}

void find_in_folder(found_files *files, const char *folder, const char *prefix,
                    enum segment_kind kind)
{
    search_folder((struct search){.files = files,
                                  .folder = folder,
                                  .prefix = prefix,
                                  .wanted = {.kind = kind, .owner = ANYONE}},
                  visit_entry);
}

/*
 * Only a user's own files count, in a folder that is that user's own and bears the user's number.
 * A user namespace gives the user another number, in a container or on a volume of one.
 */
static void visit_users_folder(int parent, const char *name, void *context)
{
    struct search search = *(const struct search *)context;
    struct slice number = slice_of(name);
    uint64_t user;
    struct stat status;
    char path[PATH_MAX];
    if (!slice_take_prefix(&number, "tdftrace-") || !slice_to_decimal(number, &user) ||
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode) ||
        !join_path(path, search.folder, name))
        return;
    bool is_in_container = root_prefix_size(path) > 0;
    bool is_ours = status.st_uid == geteuid();
    bool may_count = user == status.st_uid ? !is_ours : has_chosen_folder();
    if (!is_in_container && (!may_count || (!is_ours && geteuid() != 0)))
        return;
    search.folder = path;
    search.prefix = "";
    search.wanted = (struct wanted_file){.kind = SEGMENT_RECORDER, .owner = status.st_uid};
    search_folder(search, visit_entry);
}

size_t find_in_users_folders(found_files *files, const char *parent)
{
    size_t refusals = 0;
    size_t first = files->count;
    search_folder((struct search){.files = files, .folder = parent, .refusals = &refusals},
                  visit_users_folder);
    for (size_t i = first; i < files->count; i++)
        files->items[i].is_in_default_folder = true;
    return refusals;
}

static void visit_runtime_folder(int parent, const char *name, void *context)
{
    (void)parent;
    const struct search *search = context;
    char path[PATH_MAX];
    if (ascii_is_digit(*name) && join_path(path, search->folder, name))
        search_folder((struct search){.files = search->files, .folder = path}, visit_users_folder);
}

void find_in_default_folders(found_files *files)
{
    struct sink path = sink_growing();
    size_t first = files->count;
    bool is_root = geteuid() == 0;
    unsigned choice = 0;
    for (; default_folder(choice, &path); choice++) {
        const char *folder = sink_string(&path);
        struct search search = {.files = files,
                                .folder = folder,
                                .prefix = "",
                                .wanted = {.kind = SEGMENT_RECORDER, .owner = ANYONE}};
        folder_visit_and_close(open_private_folder(folder, false), visit_entry, &search);
        sink_rewind(&path, (size_t)(strrchr(folder, '/') - folder));
        if (is_root || has_chosen_folder())
            search_folder((struct search){.files = files, .folder = sink_string(&path)},
                          visit_users_folder);
    }
    /* Unless TDFTRACE_DIR leaves no choice, each user's XDG_RUNTIME_DIR is one. */
    if (is_root && choice > 1)
        search_folder((struct search){.files = files, .folder = "/run/user"}, visit_runtime_folder);
    for (size_t i = first; i < files->count; i++)
        files->items[i].is_in_default_folder = true;
    sink_free(&path);
}
