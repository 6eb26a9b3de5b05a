#include "model/definitions.h"

#include "base/file.h"
#include "defs/catalog.h"

#include <sys/stat.h>

/* So that "./a.dat" is seen to lie beside "a.trc". */
static const char *without_dots(const char *path)
{
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    return path;
}

static void note_file(struct model *model, const char *path, struct definition_file file)
{
    file.path = name_table_find(&model->searched_paths, slice_of(without_dots(path)))->text;
    VECTOR_APPEND(model->definition_files, file);
}

void note_sent_definitions(struct model *model, const char *path, size_t first)
{
    note_file(model, path, (struct definition_file){.first = first, .end = model->catalog.count});
}

void note_copied_definitions(struct model *model, const char *path, const char *original)
{
    for (size_t i = 0; i < model->definition_files.count; i++) {
        if (strcmp(model->definition_files.items[i].path, without_dots(original)) == 0) {
            note_file(model, path, model->definition_files.items[i]);
            return;
        }
    }
}

static void search_folder(struct model *model, const char *folder, bool is_of_java_home)
{
    if (name_table_get(&model->searched_paths, slice_of(folder)))
        return;
    name_table_find(&model->searched_paths, slice_of(folder));
    path_list paths = {0};
    find_definition_files(folder, 1, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (name_table_get(&model->searched_paths, slice_of(without_dots(paths.items[i]))))
            continue;
        size_t first = model->catalog.count;
        catalog_add(&model->catalog, paths.items[i], &(struct diagnostics){0});
        note_file(model, paths.items[i],
                  (struct definition_file){NULL, is_of_java_home, first, model->catalog.count});
    }
    path_list_free(&paths);
}

/* For a member of an archive, that is beside the archive. */
static void search_beside(struct model *model, const char *file)
{
    char *folder = arena_copy(&model->arena, slice_of(file));
    struct stat status;
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        slash[1] = '\0';
        if (stat(folder, &status) == 0) {
            search_folder(model, folder, false);
            return;
        }
    }
    search_folder(model, "./", false);
}

static void search(struct model *model)
{
    static const char *const java_folders[] = {"lib", "jre/lib"};
    if (model->has_given_definitions || model->searched_files == model->files.count)
        return;
    while (model->searched_files < model->files.count)
        search_beside(model, model->files.items[model->searched_files++]);
    const char *java_home = getenv("JAVA_HOME");
    for (size_t i = 0; java_home && *java_home && i < COUNT_OF(java_folders); i++) {
        struct sink folder = sink_growing();
        sink_printf(&folder, "%s/%s", java_home, java_folders[i]);
        search_folder(model, sink_string(&folder), true);
        sink_free(&folder);
    }
}

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

static bool is_companion(const char *path, const char *trace_path)
{
    struct sink companion = sink_growing();
    put_companion_path(&companion, trace_path);
    bool is_same = slice_equals(sink_slice(&companion), slice_of(path));
    sink_free(&companion);
    return is_same;
}

static bool is_nearer(const struct definition_file *a, const struct definition_file *b,
                      const char *trace_path)
{
    int order = COMPARE(b->is_of_java_home, a->is_of_java_home);
    if (order == 0)
        order = COMPARE(shared_folders(a->path, trace_path), shared_folders(b->path, trace_path));
    if (order == 0)
        order = COMPARE(depth_of(b->path), depth_of(a->path));
    return order ? order > 0 : is_companion(a->path, trace_path);
}

static const struct module *find_among(const struct model *model, size_t first, size_t end,
                                       const char *component)
{
    if (first == end)
        return NULL;
    return catalog_find(&(module_list){model->catalog.items + first, end - first, 0}, component);
}

static const struct module *find_nearest(const struct process *process, const char *component)
{
    struct model *model = process->model;
    search(model);
    const struct definition_file *files = model->definition_files.items;
    size_t count = model->definition_files.count;
    const struct module *module =
        find_among(model, 0, count > 0 ? files[0].first : model->catalog.count, component);
    if (module)
        return module;
    const struct definition_file *nearest = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct module *candidate = find_among(model, files[i].first, files[i].end, component);
        if (candidate && (!nearest || is_nearer(&files[i], nearest, without_dots(process->path)))) {
            nearest = &files[i];
            module = candidate;
        }
    }
    return module;
}

/* A newer JVM only adds to the end of a module. */
static const struct module *completed(struct model *model, const struct module *found,
                                      const struct module *known)
{
    size_t count = found->definitions.count;
    for (size_t i = 0; i < model->completed.count; i++) {
        if (model->completed.items[i]->completes == found)
            return model->completed.items[i];
    }
    struct module *module = *VECTOR_PUSH(model->completed) = module_create(found->path);
    module->name = found->name;
    module->auxiliary = found->auxiliary;
    module->is_known = true;
    module->completes = found;
    for (size_t id = 0; id < known->definitions.count; id++)
        VECTOR_APPEND(module->definitions, (id < count ? found : known)->definitions.items[id]);
    return module;
}

const struct module *find_definitions(const struct process *process, const char *component)
{
    const struct module *found = find_nearest(process, component);
    const struct module *known = catalog_find(&process->model->known, component);
    if (found && known && known->definitions.count > found->definitions.count)
        return completed(process->model, found, known);
    return found ? found : known;
}
