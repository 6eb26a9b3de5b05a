#include "symbols/object_files.h"

#include "base/other_root.h"
#include "symbols/debug_data.h"
#include "symbols/inflate.h"
#include "symbols/symbol_table.h"

#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/stat.h>
#include <unistd.h>

struct object {
    bool is_looked_for;
    enum naming naming;
    struct elf_file file;
    struct elf_file debug_file;
    struct elf_file shared_debug_file;
    struct symbol_table symbols;
    struct debug_data *debug_data;
};

static bool is_the_one(const struct elf_file *file, const struct mapping *mapping, bool is_held)
{
    const struct file_identity *wanted = &mapping->stored.file;
    struct stat status;
    if (*mapping->build_id)
        return strcmp(file->build_id, mapping->build_id) == 0;
    if (fstat(file->fd, &status) != 0 || status.st_ino != wanted->inode)
        return false;
    /* It was deleted before the process could ask for more. A held file's inode is not reused. */
    if (wanted->size == 0)
        return is_held;
    return (uint64_t)status.st_size == wanted->size &&
           status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec == wanted->modified_ns;
}

static struct elf_file find_held_file(const struct object_files *files,
                                      const struct mapping *mapping)
{
    for (size_t i = 0; i < files->held.count; i++) {
        const struct held_file *held = &files->held.items[i];
        /* The loader's name for a file with a build id may be that of a link. */
        if (!*mapping->build_id && strcmp(held->path, mapping->path) != 0)
            continue;
        struct elf_file file = elf_file_open(fcntl(held->fd, F_DUPFD_CLOEXEC, 0));
        if (file.elf && is_the_one(&file, mapping, true)) {
            file.path = duplicate(slice_of(held->path));
            file.is_foreign = files->roots.count > 0;
            return file;
        }
        elf_file_close(&file);
    }
    return elf_file_open(-1);
}

static void find_file(struct object *object, const struct object_files *files,
                      const struct mapping *mapping)
{
    object->naming = NAMING_FILE_GONE;
    for (size_t root = 0; root <= files->roots.count; root++) {
        object->file = elf_file_open_in(&files->roots, root, mapping->path);
        if (!object->file.elf)
            continue;
        if (is_the_one(&object->file, mapping, false))
            return;
        object->naming = NAMING_FILE_CHANGED;
        elf_file_close(&object->file);
    }
    object->file = find_held_file(files, mapping);
}

static void read_debug_data(struct object *object, const root_list *roots,
                            const struct elf_file *file)
{
    if (file->elf && find_shared_debug_file(roots, file, &object->shared_debug_file))
        object->debug_data = debug_data_open(file, object->shared_debug_file.elf);
    if (!object->debug_data)
        elf_file_close(&object->shared_debug_file);
}

static void load(struct object *object, const struct object_files *files,
                 const struct mapping *mapping)
{
    const root_list *roots = &files->roots;
    object->debug_file = object->shared_debug_file = elf_file_open(-1);
    find_file(object, files, mapping);
    read_debug_data(object, roots, &object->file);
    if (!object->debug_data) {
        object->debug_file = find_debug_file_by_id(roots, mapping->build_id);
        if (!object->debug_file.elf && object->file.elf)
            object->debug_file = find_linked_debug_file(roots, &object->file, mapping->path);
        inflate_debug_sections(&object->debug_file);
        read_debug_data(object, roots, &object->debug_file);
    }
    if (!symbol_table_load(&object->symbols, object->file.elf, SHT_SYMTAB) &&
        !symbol_table_load(&object->symbols, object->debug_file.elf, SHT_SYMTAB))
        symbol_table_load(&object->symbols, object->file.elf, SHT_DYNSYM);
    /* The kernel's own object never had a file. */
    if (object->file.elf || object->debug_file.elf || !strchr(mapping->path, '/'))
        object->naming = NAMING_WORKS;
    elf_file_drop_descriptor(&object->file);
    elf_file_drop_descriptor(&object->debug_file);
    elf_file_drop_descriptor(&object->shared_debug_file);
}

static struct object *find_object(struct object_files *files, const struct mapping *mapping)
{
    struct sink key = sink_growing();
    sink_printf(&key, "%s %s ", mapping->build_id, mapping->path);
    sink_bytes(&key, &mapping->stored.file, sizeof mapping->stored.file);
    struct object *object = name_table_find(&files->objects, sink_slice(&key))->record;
    sink_free(&key);
    if (!object->is_looked_for)
        load(object, files, mapping);
    object->is_looked_for = true;
    return object;
}

static struct source_frames frames_at(struct object *object, uint64_t address, struct arena *arena)
{
    struct source_frame found[INLINING_LIMIT] = {{0}};
    size_t count = debug_data_frames(object->debug_data, address, arena, found);
    /* Debug data gives a static C++ function only its bare name. */
    const char *symbol = symbol_table_find(&object->symbols, address);
    if (symbol) {
        count += count == 0;
        found[count - 1].function = symbol;
    }
    struct source_frame *frames = arena_allocate(arena, count * sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        frames[i].function = found[i].function ? readable_name(arena, found[i].function) : NULL;
        frames[i].line = found[i].line;
    }
    return (struct source_frames){frames, count};
}

static enum naming name_code(struct code_namer *namer, const struct mapping *mapping,
                             uint64_t address, struct source_frames *frames)
{
    struct object_files *files = (struct object_files *)namer;
    pthread_mutex_lock(&files->lock);
    struct object *object = find_object(files, mapping);
    *frames = frames_at(object, address, &files->names);
    pthread_mutex_unlock(&files->lock);
    return object->naming;
}

void object_files_init(struct object_files *files)
{
    *files = (struct object_files){.namer = {name_code},
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .objects.record_size = sizeof(struct object)};
}

void object_files_add_root(struct object_files *files, const char *path)
{
    int root = pin_root_of(path);
    if (root < 0)
        return;
    /* Each of a thousand files may be given by the same way. */
    size_t size = root_prefix_size(path);
    size_t count = files->root_paths.all.count;
    if (name_table_find(&files->root_paths, (struct slice){path, size})->index == count)
        VECTOR_APPEND(files->roots, root);
    else
        close(root);
}

void object_files_prepare(struct object_files *files)
{
    struct loaded_object library;
    char build_id[BUILD_ID_TEXT_SIZE];
    if (!find_loaded_object((uintptr_t)gnu_get_libc_version(), &library))
        return;
    spell_build_id(build_id_of(&library), build_id);
    struct source_frames unused;
    name_code(&files->namer, &(struct mapping){.path = library.name, .build_id = build_id}, 0,
              &unused);
}

void object_files_free(struct object_files *files)
{
    for (size_t i = 0; i < files->objects.all.count; i++) {
        struct object *object = files->objects.all.items[i]->record;
        debug_data_close(object->debug_data);
        symbol_table_free(&object->symbols);
        elf_file_close(&object->file);
        elf_file_close(&object->debug_file);
        elf_file_close(&object->shared_debug_file);
    }
    for (size_t i = 0; i < files->roots.count; i++)
        close(files->roots.items[i]);
    free(files->roots.items);
    name_table_free(&files->root_paths);
    name_table_free(&files->objects);
    held_files_free(&files->held);
    arena_free(&files->names);
}
