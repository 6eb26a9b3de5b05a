#include "defs/catalog.h"

#include "base/io.h"
#include "defs/dat.h"
#include "defs/tdf.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const definition_endings[] = {".dat", ".tdf", NULL};

struct search {
    const char *const *endings;
    path_list *paths;
    struct sink path;
    int error;
};

/* The folders on the way down, by which a link that leads in a circle is seen. */
struct ancestor {
    struct stat status;
    const struct ancestor *parent;
};

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool is_own_ancestor(const struct ancestor *folder)
{
    for (const struct ancestor *above = folder->parent; above; above = above->parent) {
        if (above->status.st_dev == folder->status.st_dev &&
            above->status.st_ino == folder->status.st_ino)
            return true;
    }
    return false;
}

static void note_failure(struct search *search, bool is_root)
{
    if (errno == ENOMEM)
        out_of_memory();
    /* Files vanish during a parallel build, and links dangle. Neither is a fault. */
    if (is_root || (errno != ENOENT && errno != ELOOP && errno != ENOTDIR))
        search->error = errno;
}

/* Not with fts: glibc's crashes where memory runs out. */
/* NOLINTNEXTLINE(misc-no-recursion): the longest path bounds the depth */
static void visit(struct search *search, const struct ancestor *parent, int depth)
{
    struct sink *path = &search->path;
    struct ancestor here = {.parent = parent};
    if (stat(sink_string(path), &here.status) != 0) {
        note_failure(search, !parent);
        return;
    }
    for (size_t i = 0; S_ISREG(here.status.st_mode) && search->endings[i]; i++) {
        if (slice_ends_with(sink_slice(path), search->endings[i]))
            *VECTOR_PUSH(*search->paths) = duplicate(sink_slice(path));
    }
    if (!S_ISDIR(here.status.st_mode) || depth == 0 || is_own_ancestor(&here))
        return;
    struct dirent **entries;
    int count = scandir(sink_string(path), &entries, is_child, by_name);
    if (count < 0) {
        note_failure(search, !parent);
        return;
    }
    sink_text(path, slice_ends_with(sink_slice(path), "/") ? "" : "/");
    size_t folder_size = sink_size(path);
    for (int i = 0; i < count; i++) {
        sink_rewind(path, folder_size);
        sink_text(path, entries[i]->d_name);
        free(entries[i]);
        visit(search, &here, depth - 1);
    }
    free(entries);
}

bool find_files(const char *root, const char *const endings[], int depth, path_list *paths)
{
    struct search search = {endings, paths, sink_growing(), 0};
    sink_text(&search.path, root);
    visit(&search, NULL, depth);
    sink_free(&search.path);
    errno = search.error;
    return search.error == 0;
}

void path_list_free(path_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (path_list){0};
}

static bool add_file(module_list *catalog, const char *path, struct diagnostics *diagnostics)
{
    struct sink content = sink_growing();
    bool good = read_definition_file(path, &content, diagnostics);
    struct slice text = sink_slice(&content);
    if (good && (looks_like_dat(text) || slice_ends_with(slice_of(path), ".dat"))) {
        good = dat_parse(path, text, catalog, diagnostics);
    } else if (good) {
        struct module *module = tdf_parse(path, text, diagnostics);
        good = module != NULL;
        if (good)
            *VECTOR_PUSH(*catalog) = module;
    }
    sink_free(&content);
    return good;
}

/* A runtime's lib folder also holds other data, such as tzdb.dat. */
static bool is_foreign_dat(const char *path)
{
    char start[64];
    int fd = slice_ends_with(slice_of(path), ".dat") ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    ssize_t size = read_at(fd, start, sizeof start, 0);
    close(fd);
    return size <= 0 || !looks_like_dat((struct slice){start, (size_t)size});
}

void find_definition_files(const char *folder, int depth, path_list *paths)
{
    size_t kept = paths->count;
    find_files(folder, definition_endings, depth, paths);
    for (size_t i = kept; i < paths->count; i++) {
        if (is_foreign_dat(paths->items[i]))
            free(paths->items[i]);
        else
            paths->items[kept++] = paths->items[i];
    }
    paths->count = kept;
}

static bool add_folder(module_list *catalog, const char *folder, struct diagnostics *diagnostics)
{
    path_list paths = {0};
    find_definition_files(folder, SHRT_MAX, &paths);
    bool good = true;
    for (size_t i = 0; i < paths.count; i++)
        good = add_file(catalog, paths.items[i], diagnostics) && good;
    path_list_free(&paths);
    return good;
}

bool catalog_add(module_list *catalog, const char *path, struct diagnostics *diagnostics)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return add_file(catalog, path, diagnostics);
    size_t before = catalog->count;
    bool good = add_folder(catalog, path, diagnostics);
    if (good && catalog->count == before)
        diagnose(diagnostics, SEVERITY_ERROR, NULL, (struct location){.path = path},
                 "this folder holds no .dat or .tdf definitions");
    return good && catalog->count > before;
}

void put_companion_path(struct sink *path, const char *trace_path)
{
    struct slice name = slice_of(trace_path);
    sink_put(path,
             slice_first(name, name.size - (slice_ends_with(name, ".trc") ? strlen(".trc") : 0)));
    sink_text(path, ".dat");
}

const struct module *catalog_find(const module_list *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->count; i++) {
        if (strcmp(catalog->items[i]->name, name) == 0)
            return catalog->items[i];
    }
    return NULL;
}
