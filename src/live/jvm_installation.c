/*
 * Root may be reading another user's process, which chooses these paths and what is at them. So no
 * path can leave the process's root, only a regular file is opened, and nothing is kept or shown of
 * one that is not a .dat file.
 */
#include "live/jvm_installation.h"

#include "base/io.h"
#include "base/other_root.h"
#include "defs/dat.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FOLDER_LIMIT = 8
};

struct installation {
    module_list *catalog;
    int root;
    char root_path[PATH_MAX]; /* as this process sees it */
};

static void add_file(const struct installation *installation, const char *path)
{
    struct stat status;
    int fd = open_within(installation->root, path, NULL);
    if (fd < 0)
        return;
    if (fstat(fd, &status) != 0 || status.st_size > DEFINITION_FILE_LIMIT) {
        close(fd);
        return;
    }
    size_t size = (size_t)status.st_size;
    char *bytes = allocate(size + 1, 1);
    struct slice text = {bytes, size};
    if (read_all_at(fd, bytes, size, 0) && looks_like_dat(text))
        dat_parse_until_fault(path, text, installation->catalog);
    free(bytes);
    close(fd);
}

static bool try_folder(const struct installation *installation, struct slice folder,
                       const char *subfolder)
{
    static const char *const names[] = {"J9TraceFormat.dat", "OMRTraceFormat.dat",
                                        "TraceFormat.dat"};
    size_t count = installation->catalog->count;
    for (size_t i = 0; i < COUNT_OF(names) && slice_starts_with(folder, "/"); i++) {
        struct sink path = sink_growing();
        sink_printf(&path, "%.*s%s/%s", SLICE_ARGS(folder), subfolder, names[i]);
        add_file(installation, sink_string(&path));
        sink_free(&path);
    }
    return installation->catalog->count > count;
}

static bool try_engines_folders(const struct installation *installation,
                                const struct jvm_engine *engine)
{
    struct slice rest = slice_of(engine->definition_folders);
    for (size_t i = 0; i < FOLDER_LIMIT && rest.size > 0; i++) {
        if (try_folder(installation, slice_take_until(&rest, ';'), ""))
            return true;
    }
    for (rest = slice_of(engine->startup_options); rest.size > 0;) {
        struct slice option = slice_take_line(&rest);
        if (slice_take_prefix(&option, "-Djava.home="))
            return try_folder(installation, option, "/lib");
    }
    return false;
}

/* As with lib/default/libj9trc29.so, jre/lib/amd64/compressedrefs/libj9trc29.so and bin/java. */
static bool try_folders_above(const struct installation *installation, const char *file)
{
    const size_t most_levels = 3;
    struct slice path = slice_of(file);
    /* The kernel gives these names from our root, which a chroot makes another one. */
    if (strcmp(installation->root_path, "/") != 0)
        slice_take_prefix(&path, installation->root_path);
    for (size_t i = 0; i < most_levels; i++) {
        const char *slash = memrchr(path.data, '/', path.size);
        path = slice_between(path.data, slash ? slash : path.data);
        if (try_folder(installation, path, "") || try_folder(installation, path, "/lib") ||
            try_folder(installation, path, "/jre/lib"))
            return true;
    }
    return false;
}

static void read_link(const struct process_space *process, const char *name, char target[PATH_MAX])
{
    ssize_t size = readlinkat(process->folder, name, target, PATH_MAX - 1);
    target[size > 0 ? size : 0] = '\0';
}

bool add_installed_definitions(module_list *catalog, const struct process_space *process,
                               const struct jvm_engine *engine)
{
    struct installation installation = {
        .catalog = catalog,
        .root = openat(process->folder, "root", O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (installation.root < 0)
        return false;
    char program[PATH_MAX];
    read_link(process, "root", installation.root_path);
    read_link(process, "exe", program);
    bool is_found = try_engines_folders(&installation, engine) ||
                    try_folders_above(&installation, process->engine_path) ||
                    try_folders_above(&installation, program);
    close(installation.root);
    return is_found;
}
