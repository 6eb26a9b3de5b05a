#include "live/containers.h"

#include "base/file.h"
#include "base/io.h"
#include "base/other_root.h"
#include "live/folder_search.h"
#include "live/process_ids.h"
#include "live/process_search.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ENVIRONMENT_LIMIT = 1 << 20,
    /* A container chooses them, and each costs a search. */
    PARENT_LIMIT = 64,
    MOUNTS_TEXT_SIZE = 8192,
    MOUNT_NAME_SIZE = 512
};

struct looking {
    struct survey *survey;
    struct file_view our_view;
    char our_root_mount[MOUNT_NAME_SIZE];
};

static bool read_view(const char *process, struct file_view *view)
{
    char path[64];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%s/root", process);
    if (stat(path, &status) != 0)
        return false;
    *view = (struct file_view){.root_device = status.st_dev, .root_inode = status.st_ino};
    snprintf(path, sizeof path, "/proc/%s/ns/mnt", process);
    if (stat(path, &status) == 0)
        view->mount_namespace = status.st_ino;
    return true;
}

static bool is_same_view(const struct file_view *a, const struct file_view *b)
{
    return a->mount_namespace == b->mount_namespace && a->root_device == b->root_device &&
           a->root_inode == b->root_inode;
}

bool sees_other_files(pid_t pid)
{
    char process[16];
    struct file_view ours;
    struct file_view theirs;
    snprintf(process, sizeof process, "%d", pid);
    return read_view("self", &ours) && read_view(process, &theirs) && !is_same_view(&ours, &theirs);
}

/* The device and the folder that are mounted as its root, which anyone may read. Else empty. */
static void name_root_mount(const char *process, char name[MOUNT_NAME_SIZE])
{
    char path[64];
    char text[MOUNTS_TEXT_SIZE];
    snprintf(path, sizeof path, "/proc/%s/mountinfo", process);
    ssize_t size = read_small_file(path, text, sizeof text);
    *name = '\0';
    for (struct slice rest = {text, size > 0 ? (size_t)size : 0}; rest.size > 0;) {
        struct slice line = slice_take_line(&rest);
        slice_take_field(&line);
        slice_take_field(&line);
        struct slice device = slice_take_field(&line);
        struct slice folder = slice_take_field(&line);
        if (slice_is(slice_take_field(&line), "/"))
            slice_copy(name, MOUNT_NAME_SIZE, slice_between(device.data, slice_end(folder)));
    }
}

/* Many services have mounts of their own, but our root. Some kernel threads have another root. */
static bool seems_to_be_in_container(const struct looking *looking, const char *process, pid_t pid)
{
    const uint64_t kernels_parent = 2;
    char mount[MOUNT_NAME_SIZE];
    name_root_mount(process, mount);
    if (!*mount || strcmp(mount, looking->our_root_mount) == 0)
        return false;
    uint64_t parent = 0;
    read_status(pid, "PPid:", &parent);
    return parent != kernels_parent || own_pid_of(pid) != pid;
}

static void add_parent(struct container *container, struct slice path)
{
    if (!slice_starts_with(path, "/") || container->parents.count == PARENT_LIMIT)
        return;
    for (size_t i = 0; i < container->parents.count; i++) {
        if (slice_equals(slice_of(container->parents.items[i]), path))
            return;
    }
    *VECTOR_PUSH(container->parents) = duplicate(path);
}

static void add_parents_from_environment(struct container *container, pid_t pid)
{
    char path[64];
    struct sink text = sink_growing();
    snprintf(path, sizeof path, "/proc/%d/environ", pid);
    file_read(path, ENVIRONMENT_LIMIT, &text);
    for (struct slice rest = sink_slice(&text); rest.size > 0;) {
        struct slice variable = slice_take_until(&rest, '\0');
        if (slice_take_prefix(&variable, "TDFTRACE_DIR=") ||
            slice_take_prefix(&variable, "XDG_RUNTIME_DIR="))
            add_parent(container, variable);
    }
    sink_free(&text);
}

/* Where "/tdftrace-UID/NAME" starts, or null. */
static const char *users_folder_in(const char *path)
{
    const char *name = strrchr(path, '/');
    const char *folder = name ? memrchr(path, '/', (size_t)(name - path)) : NULL;
    return folder && slice_starts_with(slice_of(folder), "/tdftrace-") ? folder : NULL;
}

/* A server may have written its title over its environment. */
static void add_parents_of_rings(struct container *container, const found_files *files, pid_t pid)
{
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        const char *folder = files->items[i].pid == pid ? users_folder_in(path) : NULL;
        if (folder)
            add_parent(container, slice_between(path + root_prefix_size(path), folder));
    }
}

static struct container *container_with(struct survey *survey, struct file_view view, pid_t pid)
{
    for (size_t i = 0; i < survey->containers.count; i++) {
        if (is_same_view(&survey->containers.items[i].view, &view))
            return &survey->containers.items[i];
    }
    struct container *container = VECTOR_PUSH(survey->containers);
    container->view = view;
    snprintf(container->root, sizeof container->root, "/proc/%d/root", pid);
    add_parent(container, slice_of("/dev/shm"));
    add_parent(container, slice_of("/tmp"));
    return container;
}

static void visit_process(int folder, const char *name, void *context)
{
    (void)folder;
    struct looking *looking = context;
    uint64_t number;
    if (!slice_to_decimal(slice_of(name), &number))
        return;
    pid_t pid = (pid_t)number;
    struct file_view view;
    if (!read_view(name, &view)) {
        if ((errno == EACCES || errno == EPERM) && seems_to_be_in_container(looking, name, pid))
            looking->survey->refusals++;
    } else if (!is_same_view(&view, &looking->our_view)) {
        struct container *container = container_with(looking->survey, view, pid);
        add_parents_from_environment(container, pid);
        add_parents_of_rings(container, &looking->survey->files, pid);
    }
}

static bool stat_through_proc(const char *path, struct stat *status)
{
    int pinned = pin_through_proc(path);
    if (pinned < 0)
        return false;
    bool is_there = fstat(pinned, status) == 0;
    close(pinned);
    return is_there;
}

/* Our own default folders have been searched, by the rules for those. */
static bool is_our_default_parent(const struct stat *parent)
{
    bool is_ours = false;
    struct sink path = sink_growing();
    for (unsigned choice = 0; !is_ours && default_folder(choice, &path); choice++) {
        const char *folder = sink_string(&path);
        sink_rewind(&path, (size_t)(strrchr(folder, '/') - folder));
        struct stat status;
        is_ours = stat(sink_string(&path), &status) == 0 && status.st_dev == parent->st_dev &&
                  status.st_ino == parent->st_ino;
    }
    sink_free(&path);
    return is_ours;
}

static void search_container(struct survey *survey, const struct container *container)
{
    struct sink path = sink_growing();
    for (size_t i = 0; i < container->parents.count; i++) {
        sink_rewind(&path, 0);
        sink_printf(&path, "%s%s", container->root, container->parents.items[i]);
        struct stat status;
        if (!stat_through_proc(sink_string(&path), &status))
            survey->refusals += errno == EACCES;
        else if (!is_our_default_parent(&status))
            survey->refusals += find_in_users_folders(&survey->files, sink_string(&path));
    }
    sink_free(&path);
}

void survey_take(struct survey *survey)
{
    *survey = (struct survey){0};
    find_in_default_folders(&survey->files);
    find_mapped_by_anyone(&survey->files);
    struct looking looking = {.survey = survey};
    if (!read_view("self", &looking.our_view))
        return;
    name_root_mount("self", looking.our_root_mount);
    folder_visit_and_close(open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit_process,
                           &looking);
    for (size_t i = 0; !has_chosen_folder() && i < survey->containers.count; i++)
        search_container(survey, &survey->containers.items[i]);
    find_pids_by_locks(&survey->files);
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->containers.count; i++) {
        struct container *container = &survey->containers.items[i];
        for (size_t j = 0; j < container->parents.count; j++)
            free(container->parents.items[j]);
        free(container->parents.items);
    }
    free(survey->containers.items);
    found_files_free(&survey->files);
}

bool container_has(const struct container *container, const struct found_file *file)
{
    const char *ending = users_folder_in(file->path);
    bool has_it = false;
    struct sink path = sink_growing();
    for (size_t i = 0; ending && !has_it && i < container->parents.count; i++) {
        sink_rewind(&path, 0);
        sink_printf(&path, "%s%s%s", container->root, container->parents.items[i], ending);
        struct stat status;
        has_it = stat_through_proc(sink_string(&path), &status) && status.st_dev == file->device &&
                 status.st_ino == file->inode;
    }
    sink_free(&path);
    return has_it;
}

void read_host_name_of(pid_t pid, char *name, size_t capacity)
{
    char path[32];
    char text[256];
    snprintf(path, sizeof path, "/proc/%d/root", pid);
    *name = '\0';
    int root = pin_root_of(path);
    if (root < 0)
        return;
    int fd = open_within(root, "/etc/hostname", NULL);
    close(root);
    if (fd < 0)
        return;
    ssize_t size = read_at(fd, text, sizeof text, 0);
    close(fd);
    if (size > 0)
        slice_copy(name, capacity, slice_take_line(&(struct slice){text, (size_t)size}));
}

const char *why_survey_is_partial(const struct survey *survey)
{
    if (!has_proc())
        return "/proc is not mounted, so only the default folders were searched";
    if (access("/proc/1/status", R_OK) != 0)
        return "/proc hides other users' processes, so their containers were not searched";
    if (survey->refusals == 0)
        return NULL;
    return geteuid() == 0 ? "some containers could not be looked into: even root needs "
                            "CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH for that"
                          : "some containers could not be looked into; run this as root";
}
