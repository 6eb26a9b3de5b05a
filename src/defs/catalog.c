#include "defs/catalog.h"

#include "defs/dat.h"
#include "defs/tdf.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>

static const char *const definition_endings[] = {".dat", ".tdf", NULL};

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool find_files(const char *root, const char *const endings[], int depth, path_list *paths)
{
    FTS *tree = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return false;
    int error = 0;
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && entry->fts_level >= depth)
            fts_set(tree, entry, FTS_SKIP);
        /* Files vanish during a parallel build, which is no fault. */
        bool has_failed =
            entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR;
        if (has_failed && (entry->fts_level == 0 || entry->fts_errno != ENOENT))
            error = entry->fts_errno;
        for (size_t i = 0; entry->fts_info == FTS_F && endings[i]; i++) {
            if (slice_ends_with(slice_of(entry->fts_name), endings[i]))
                *VECTOR_PUSH(*paths) = duplicate(slice_of(entry->fts_path));
        }
    }
    fts_close(tree);
    errno = error;
    return error == 0;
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
    FILE *file = slice_ends_with(slice_of(path), ".dat") ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return !looks_like_dat((struct slice){start, size});
}

static bool add_folder(module_list *catalog, const char *folder, int depth,
                       struct diagnostics *diagnostics)
{
    path_list paths = {0};
    find_files(folder, definition_endings, depth, &paths);
    bool good = true;
    for (size_t i = 0; i < paths.count; i++) {
        if (!is_foreign_dat(paths.items[i]))
            good = add_file(catalog, paths.items[i], diagnostics) && good;
    }
    path_list_free(&paths);
    return good;
}

bool catalog_add(module_list *catalog, const char *path, struct diagnostics *diagnostics)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return add_file(catalog, path, diagnostics);
    size_t before = catalog->count;
    bool good = add_folder(catalog, path, SHRT_MAX, diagnostics);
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

void catalog_search(module_list *catalog, const char *trace_path)
{
    static const char *const java_folders[] = {"lib", "jre/lib"};
    struct diagnostics quiet = {0};
    struct sink companion = sink_growing();
    put_companion_path(&companion, trace_path);
    if (!is_foreign_dat(sink_string(&companion)))
        add_file(catalog, companion.begin, &quiet);
    sink_free(&companion);
    char *copy = duplicate(slice_of(trace_path));
    add_folder(catalog, dirname(copy), 1, &quiet);
    free(copy);

    const char *java_home = getenv("JAVA_HOME");
    for (size_t i = 0; java_home && *java_home && i < COUNT_OF(java_folders); i++) {
        struct sink folder = sink_growing();
        sink_printf(&folder, "%s/%s", java_home, java_folders[i]);
        add_folder(catalog, sink_string(&folder), 1, &quiet);
        sink_free(&folder);
    }
}

const struct module *catalog_find(const module_list *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->count; i++) {
        if (strcmp(catalog->items[i]->name, name) == 0)
            return catalog->items[i];
    }
    return NULL;
}
