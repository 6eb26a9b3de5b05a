#include "intake/folders.h"

#include "model/names.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

struct walk {
    file_visitor *visit;
    void *context;
    struct sink path;
    struct name_table entered; /* by device and inode */
};

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool is_first_entry(struct walk *walk, const struct stat *folder)
{
    char key[40];
    snprintf(key, sizeof key, "%jx %jx", (uintmax_t)folder->st_dev, (uintmax_t)folder->st_ino);
    size_t count = walk->entered.all.count;
    return name_table_find(&walk->entered, slice_of(key))->index == count;
}

/* A link to ".." or "/" would bring in much that was not meant. */
static bool leads_upwards(const char *link)
{
    char *folder = duplicate(slice_between(link, basename(link)));
    char *here = realpath(folder, NULL);
    char *target = realpath(link, NULL);
    size_t size = target ? strlen(target) : 0;
    bool is_above = !here || size <= 1 || (strncmp(here, target, size) == 0 && here[size] == '/');
    free(target);
    free(here);
    free(folder);
    return is_above;
}

static bool walk_folder(struct walk *walk);

/* NOLINTNEXTLINE(misc-no-recursion): the longest path bounds the depth */
static bool walk_entry(struct walk *walk)
{
    const char *path = sink_string(&walk->path);
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    if (stat(path, &status) != 0)
        return is_link || errno == ENOENT || walk->visit(walk->context, path, errno);
    if (S_ISREG(status.st_mode))
        return walk->visit(walk->context, path, 0);
    if (!S_ISDIR(status.st_mode) || (is_link && leads_upwards(path)))
        return true;
    return !is_first_entry(walk, &status) || walk_folder(walk);
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise */
static bool walk_folder(struct walk *walk)
{
    struct sink *path = &walk->path;
    struct dirent **entries;
    int count = scandir(sink_string(path), &entries, is_child, by_name);
    if (count < 0)
        return walk->visit(walk->context, sink_string(path), errno);
    sink_text(path, slice_ends_with(sink_slice(path), "/") ? "" : "/");
    size_t folder_size = sink_size(path);
    bool goes_on = true;
    for (int i = 0; i < count; i++) {
        sink_rewind(path, folder_size);
        sink_text(path, entries[i]->d_name);
        free(entries[i]);
        goes_on = goes_on && walk_entry(walk);
    }
    free(entries);
    return goes_on;
}

void visit_files(const char *folder, file_visitor *visit, void *context)
{
    struct walk walk = {visit, context, .path = sink_growing()};
    sink_text(&walk.path, folder);
    struct stat status;
    if (stat(folder, &status) == 0)
        is_first_entry(&walk, &status);
    walk_folder(&walk);
    name_table_free(&walk.entered);
    sink_free(&walk.path);
}
